package brain

// Learning says what a brain learns from.
type Learning string

// What a brain may learn from.
const (
	FromEverything Learning = "everything" // lessons, and the thing that it attends to
	FromLessons    Learning = "lessons"
	FromNothing    Learning = "nothing" // lessons are refused
)

// Temper is the settings that may change while a brain lives. They are not saved with it.
type Temper struct {
	// Alpha is the weight of expectation against evidence, in equation 3.
	Alpha float64 `toml:"alpha" validate:"min=0,max=1"`
	// Learning is FromEverything if left empty.
	Learning Learning `toml:"learning" validate:"oneof=everything lessons nothing"`
}

// Temper returns the brain's present temper.
func (b *Brain) Temper() Temper { return b.temper }

// SetTemper takes effect from the next tick.
func (b *Brain) SetTemper(t Temper) { b.temper = t }
