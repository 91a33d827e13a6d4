package fixed

// released reports whether the neurons at a place may leave the initial state
// (section III-B): when more than a share p0 of the 3 x 3 x d round them have.
// Growth has to begin somewhere, so the middle of an area is released at birth.
func (a *area) released(place int) bool {
	x, y := a.corner(place)
	isMiddle := x == a.across/2 && y == a.across/2
	if a.Release == 0 || isMiddle {
		return true
	}
	var learned, all int
	for col := max(x-1, 0); col <= min(x+1, a.across-1); col++ {
		for row := max(y-1, 0); row <= min(y+1, a.across-1); row++ {
			learned += a.learned[a.placeAt(col, row)]
			all += a.Depth
		}
	}
	return float64(learned) > a.Release*float64(all)
}
