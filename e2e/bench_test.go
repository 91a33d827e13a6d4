package e2e

import (
	"encoding/json"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"wwn/teacher/client"
	"wwn/teacher/protocol"
)

func milliseconds(times []time.Duration, share float64) float64 {
	slices.Sort(times)
	return float64(times[int(share*float64(len(times)-1))]) / float64(time.Millisecond)
}

// BenchmarkTenViewers has nine pages watch while a tenth asks for pictures and never reads one.
// A picture's age counts from when its frame's sight was heard.
func BenchmarkTenViewers(b *testing.B) {
	demo := startRobot(b, "demo")
	var mu sync.Mutex
	var ages []time.Duration
	heard := map[int64]time.Time{}
	w, err := client.Dial(demo.broker, "demo", client.Handlers{Sight: func(s protocol.Sight) {
		mu.Lock()
		defer mu.Unlock()
		heard[s.Frame] = time.Now()
	}})
	require.NoError(b, err)
	defer w.Close()
	sockets := []*websocket.Conn{enter(b, demo.page, "")} // the stalled one
	for range 9 {
		socket := enter(b, demo.page, "")
		sockets = append(sockets, socket)
		go func() {
			for kind, data, err := socket.Read(b.Context()); err == nil; kind, data, err = socket.Read(b.Context()) {
				var c protocol.Caption
				if kind == websocket.MessageBinary && json.Unmarshal(data[6:4+int(data[4])<<8+int(data[5])], &c) == nil {
					mu.Lock()
					if at, ok := heard[c.Frame]; ok {
						ages = append(ages, time.Since(at))
					}
					mu.Unlock()
					_ = socket.Write(b.Context(), websocket.MessageText, []byte("{}"))
				}
			}
		}()
	}
	for b.Loop() {
		for range 10 {
			for _, socket := range sockets {
				require.NoError(b, socket.Write(b.Context(), websocket.MessageText, []byte(`{"verb":"watch"}`)))
			}
			time.Sleep(time.Second)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	b.ReportMetric(float64(len(heard))/b.Elapsed().Seconds(), "ticks/s")
	b.ReportMetric(float64(len(ages))/9/b.Elapsed().Seconds(), "pictures/s-each")
	b.ReportMetric(milliseconds(ages, 0.5), "ms-old-median")
	b.ReportMetric(milliseconds(ages, 1), "ms-old-worst")
}

// BenchmarkLessonToSight times from sending a lesson to hearing the first sight with its name.
func BenchmarkLessonToSight(b *testing.B) {
	r := startRobot(b, "run", "--camera", "sim")
	w := dial(b, r.as(protocol.Teacher), "robot")
	var times []time.Duration
	for b.Loop() {
		for range 20 {
			s := w.next()
			began := time.Now()
			w.teachOn(s, "fish", "fish")
			for w.sight.Load().Label != "fish" {
				time.Sleep(200 * time.Microsecond)
			}
			times = append(times, time.Since(began))
			w.must("forget", `{"label":"fish"}`)
			w.next()
		}
	}
	b.ReportMetric(milliseconds(times, 0.5), "ms-median")
	b.ReportMetric(milliseconds(times, 1), "ms-worst")
}
