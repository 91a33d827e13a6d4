package y4m_test

import (
	"bytes"
	"fmt"
	"log"

	"wwn/scene"
	"wwn/sensors/y4m"
)

// This example writes a video of one frame, and reads it back.
func Example() {
	var frame scene.Frame
	frame.Resize(64, 48)
	var video bytes.Buffer
	if err := y4m.NewWriter(&video, 25).Write(&frame); err != nil {
		log.Fatal(err)
	}

	reader, err := y4m.NewReader(&video)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", reader.Format)
	fmt.Println("first read:", reader.Read(&frame))
	fmt.Println("second read:", reader.Read(&frame))
	// Output:
	// {Width:64 Height:48 Rate:25}
	// first read: <nil>
	// second read: EOF
}
