package client_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"wwn/scene"
	"wwn/teacher/broker"
	"wwn/teacher/client"
	"wwn/teacher/link"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// This example teaches a robot a name. A real robot's broker has an address like "mqtt://me:SECRET@robot.local".
func Example() {
	address, stop := serveRobot()
	defer stop()

	robot, err := client.Dial(address, "robot", client.Handlers{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer robot.Close()

	lesson := protocol.Lesson{Label: "mug", Box: &scene.Box{X: 0.1, Y: 0.1, W: 0.2, H: 0.25}}
	response, err := robot.Teach(context.Background(), lesson)
	fmt.Println(response.Status, err)
	// Output: ok <nil>
}

// serveRobot starts a stand-in for a robot, which accepts one lesson. It returns once the robot is online.
func serveRobot() (address session.Address, stop func()) {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	nobody := func(string) protocol.Role { return protocol.Nobody }
	server, robot, err := broker.ServeRobot(listener, nobody, link.Terms{ID: "robot"})
	check(err)
	robot.Subscriber(nil).State(protocol.State{})
	check(robot.Connect())
	go func() {
		call := <-robot.Calls()
		call.Respond(call.Answer(nil))
	}()
	observer, err := client.Listen(context.Background(), server.Page, "robot")
	check(err)
	return server.Page, func() {
		observer.Close()
		check(robot.Finalize())
		check(server.Close())
	}
}
