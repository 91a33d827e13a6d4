package protocol

import "wwn/scene"

// State is what changes seldom.
type State struct {
	Boot   string   `json:"boot"` // differs each time the robot starts, and so do its frame numbers and revisions
	Kind   string   `json:"kind"` // of brain
	Labels []string `json:"labels"`
	Views  []int    `json:"views"` // neurons, for each label
	Goal   Label    `json:"goal"`

	Follow   bool    `json:"follow"`
	Head     string  `json:"head"` // "none", "free", "calibrating", or "held" by the owner
	Alpha    float64 `json:"alpha"`
	Learning string  `json:"learning"`
	Paused   bool    `json:"paused"`
	Blind    bool    `json:"blind"` // the camera is not working, and Problems says why

	// Saved is the newest revision that is safely on disk; null if the robot has no brain file.
	Saved *int64  `json:"saved"`
	Undo  *Change `json:"undo"` // what VerbUndo would take back
	// Resumed says which changes of an earlier boot the brain file held at the start; null if it does not say.
	Resumed *Resumed `json:"resumed"`
	// Edits counts the changes other than lessons, after which any name's pictures may be different.
	Edits int64 `json:"edits"`

	SetAside []SetAside `json:"set_aside"` // the brains that VerbRestore can bring back, newest first
	Previous bool       `json:"previous"`  // there is at least one
	// MostSetAside is how many are kept. Setting one more aside deletes the oldest.
	MostSetAside int `json:"most_set_aside"`

	// Teaching is how far the robot has got with teaching a brain from photos, while it does so.
	Teaching *Progress `json:"teaching"`

	Pictures      bool     `json:"pictures"`       // may go out on this broker
	OwnerCommands bool     `json:"owner_commands"` // act on this broker
	Problems      []string `json:"problems"`       // in plain words
}

// Progress is how much of some work is done.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Resumed is the last revision of a boot that reached the disk.
type Resumed struct {
	Boot     string `json:"boot"`
	Revision int64  `json:"revision"`
}

// SetAside is a brain that can be brought back.
type SetAside struct {
	ID     int64    `json:"id"`
	Labels []string `json:"labels"`
}

// Health is what a robot runs on, and how it has kept up over the last few seconds.
type Health struct {
	Camera  string  `json:"camera"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	Rate    float64 `json:"rate"` // frames a second
	Kit     string  `json:"kit"`
	TickMS  float64 `json:"tick_ms"`
	Ticks   int64   `json:"ticks"` // frames seen since it started
	Budget  float64 `json:"budget"`
	Dropped float64 `json:"dropped"` // share of the frames that came while it was busy
}

// Change is one teaching or renaming.
type Change struct {
	Teacher string `json:"teacher"`
	What    string `json:"what"`
}

// Attention is the brain's response to one frame.
type Attention struct {
	Frame int64 `json:"frame"`
	// Three maps of Cols by Rows bytes, row by row, over the part of the frame that Covers gives. 255 is a response of 1.
	Covers   scene.Box `json:"covers"`
	Cols     int       `json:"cols"`
	Rows     int       `json:"rows"`
	BottomUp []byte    `json:"bottom_up"`
	TopDown  []byte    `json:"top_down"`
	Combined []byte    `json:"combined"`

	TM map[string]float64 `json:"tm"` // each label's best combined response
	LM *scene.Point       `json:"lm"` // centre
	SM *scene.Point       `json:"sm"` // width and height

	Neurons  int     `json:"neurons"` // in the learning state
	Capacity int     `json:"capacity"`
	TickMS   float64 `json:"tick_ms"`
}

// Picture is a thumbnail, titled with its label, or a picture of weights.
type Picture struct {
	Title string `json:"title"`
	Image []byte `json:"image"` // JPEG or PNG
}
