package shared

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/brain/internal/dn"
	"wwn/brain/internal/outline"
	"wwn/scene"
)

func TestAFullBrainGivesUpItsLeastUsefulOwnViewsAndThenRefuses(t *testing.T) {
	y, f, box, dice := New(outline.Innate()), &scene.Frame{}, scene.Box{X: 0.3, Y: 0.3, W: 0.4, H: 0.4}, rand.NewChaCha8([32]byte{})
	f.Resize(64, 64)
	teach := func(tm int) error {
		_, _ = dice.Read(f.Y)
		err := y.Check(f, box, tm)
		if err == nil {
			y.Respond(dn.X{Frame: f, Past: true}, dn.Z{TM: dn.Imposed, LM: dn.Imposed, SM: dn.Imposed, Type: tm, Box: box, Teach: true}, 0.3)
		}
		return err
	}
	require.NoError(t, teach(1))
	for len(y.neurons) < MostNeurons {
		y.neurons = append(y.neurons, new(*y.neurons[0]))
	}
	useful, idle := y.neurons[5], y.neurons[9]
	useful.SelfTaught, useful.Use, idle.SelfTaught, idle.Use = true, 30, true, 2
	y.index()

	require.NoError(t, teach(2))
	require.True(t, slices.Contains(y.neurons, useful) && !slices.Contains(y.neurons, idle))
	require.NoError(t, teach(3))
	require.ErrorContains(t, teach(4), "the brain is full")
	require.NoError(t, teach(1), "a name with several views makes its own room")
	require.Equal(t, MostNeurons-2, y.views(1))
	require.Len(t, y.neurons, MostNeurons)
}
