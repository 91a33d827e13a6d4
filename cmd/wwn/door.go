package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"wwn/configs"
	"wwn/internal/host/listen"
	"wwn/internal/host/pairing"
	"wwn/teacher/page"
	"wwn/teacher/protocol"
	"wwn/teacher/session"
)

// The usual ports, on every interface.
const usualPage, usualBroker listen.Address = ":8080", ":1883"

// pairingFile returns where a robot's secrets are. The empty id stands for wwn teacher.
func pairingFile(id protocol.ID) (string, error) {
	return ownFile(cmp.Or(string(id), "_teacher") + ".pairing")
}

// door is the ports by which people come in, and the gate that they must pass.
type door struct {
	id           protocol.ID
	page, broker net.Listener // the broker's is nil if there is an outside one
	gate         protocol.Gate
	claim        io.Closer // on the pairing file, if it has one
	open         bool      // it asks for no secret
}

// openDoor listens as the settings say. A demo has nothing private to show, so
// it keeps to loopback unless told otherwise, and asks for no secret there.
func openDoor(ctx context.Context, id protocol.ID, t configs.Teacher, demo bool) (d *door, err error) {
	d = &door{id: id}
	var host listen.Address
	if demo {
		host = "127.0.0.1"
	}
	if d.page, err = t.Listen.Open(ctx, host+usualPage); err != nil {
		return nil, fmt.Errorf("serving the page: %w", err)
	}
	var brokerAddress string
	if t.Broker.IsZero() {
		if d.broker, err = t.BrokerListen.Open(ctx, host+usualBroker); err != nil {
			return nil, fmt.Errorf("starting the broker: %w", err)
		}
		brokerAddress = d.broker.Addr().String()
	}
	path, err := pairingFile(id)
	if err == nil {
		err = d.notePorts(path, brokerAddress, demo && id != demoID)
	}
	d.gate = pairing.Gate(path)
	if d.open = demo && listen.IsLocal(d.page) && (d.broker == nil || listen.IsLocal(d.broker)); d.open {
		// The file is only for wwn status and the like to find the ports by, so a demo does without it.
		d.gate, err = func(string) protocol.Role { return protocol.Owner }, nil
	}
	return d, err
}

// notePorts puts the ports in the pairing file, where wwn pair and wwn status find them.
// It fails only if the file's secrets cannot be read, since a full or read-only disk must not stop the robot.
func (d *door) notePorts(path, brokerAddress string, isBorrowed bool) (err error) {
	pageAddress := d.page.Addr().String()
	if record, _ := pairing.Read(path); isBorrowed && record.Page != "" {
		return nil // A demo that borrows a robot's id leaves that robot's record alone.
	}
	d.claim, err = pairing.Claim(path, pageAddress, brokerAddress)
	if errors.Is(err, pairing.ErrClaimed) {
		slog.Warn("another wwn on this machine has the same id, and wwn pair and status will mean that one: give this one another --id", "file", path)
		return nil
	}
	if _, unread := pairing.Read(path); err != nil && unread == nil {
		slog.Warn("the ports could not be noted, so wwn pair and status may use the last ones", "cause", err)
		return nil
	}
	return err
}

// servePage serves the page until the returned function is called, which also gives up the pairing file.
func (d *door) servePage(ctx context.Context, broker session.Address, hosts []string) (stop func() error) {
	name := listen.OwnName()
	pages := &page.Server{Broker: broker, ID: d.id, Gate: d.gate, Hosts: append(hosts, name, strings.TrimSuffix(name, ".local"))}
	ctx, cancel := context.WithCancel(ctx)
	server := &http.Server{
		Handler: pages.Handler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 1 << 16,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	go server.Serve(d.page) //nolint:errcheck // it ends only when closed
	// A page that could connect again while the robot stops would take it for running.
	closed := sync.OnceValue(server.Close)
	context.AfterFunc(ctx, func() { _ = closed() })
	return func() error {
		cancel()
		pages.AwaitGoodbyes()
		if d.claim != nil {
			defer d.claim.Close()
		}
		return closed()
	}
}

// announce prints where the page is, and how to get in. It prints no secret, since its output may be a log.
func (d *door) announce() {
	fmt.Printf("Page:    http://%s/\n", strings.Join(listen.Reachable(d.page.Addr().String()), "/  http://"))
	if which := "--id " + string(d.id); !d.open {
		if d.id == "" {
			which = "--teacher"
		}
		fmt.Printf("         It needs a paired link: run  wwn pair %s\n", which)
	}
}
