package replay_test

import (
	"context"
	"fmt"
	"io"
	"strings"

	"wwn/agent"
	"wwn/replay"
	"wwn/scene"
	"wwn/teacher/protocol"
)

// blank is a recording of so many black frames.
type blank struct{ frames, next int64 }

func (b *blank) Read(f *scene.Frame) error {
	if b.next == b.frames {
		return io.EOF
	}
	f.Resize(64, 48)
	f.Number = b.next
	b.next++
	return nil
}

func Example() {
	player, _ := replay.New(agent.Options{})
	defer player.Close()
	player.Lessons, _ = protocol.ReadLessons(strings.NewReader(`{"frame": 1, "label": "night", "box": [0.2, 0.2, 0.5, 0.5]}`))
	player.Saw = func(_ *scene.Frame, sight protocol.Sight) error {
		_, err := fmt.Printf("frame %d: %q\n", sight.Frame, sight.Label)
		return err
	}
	player.Refused = func(line protocol.Line, why error) { fmt.Printf("line %d: %v\n", line.Number, why) }
	_ = player.Run(context.Background(), &blank{frames: 2})
	// Output:
	// frame 0: ""
	// line 1: the box is blank: there is nothing in it to learn
	// frame 1: ""
}
