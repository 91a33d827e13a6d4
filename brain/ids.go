package brain

// ids gives things their numbers, so that none is used twice even when Y is replaced.
type ids struct {
	// offset is added to the numbers of Y's tracks, and highest is the highest that has been given.
	offset, highest int
}

// of returns the id of one of Y's tracks.
//
// A Y that keeps no tracks gives 0, and sees one thing at a time. That keeps its id for as long as Z goes on expecting it.
func (i *ids) of(track int, isExpected bool) int {
	if track == 0 {
		if !isExpected {
			i.highest++
		}
		return i.highest
	}
	i.highest = max(i.highest, i.offset+track)
	return i.offset + track
}

// continuing returns the ids for a new Y, which go on from these.
func (i *ids) continuing() ids { return ids{offset: i.highest, highest: i.highest} }

// Succeed makes a brain that has not yet seen anything take another's place, so that it uses none of the other's ids.
func (b *Brain) Succeed(other *Brain) {
	if b != other {
		b.ids = other.ids.continuing()
	}
}
