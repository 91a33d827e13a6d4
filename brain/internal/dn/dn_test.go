package dn

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"wwn/scene"
)

func TestRateFollowsTheAmnesicFunction(t *testing.T) {
	for age, want := range map[int]float64{1: 1, 2: 0.5, 20: 1.0 / 20, 110: (1 + 1.0) / 110, 200: (1 + 2.0) / 200, 10200: (1 + 2 + 1.0) / 10200} {
		require.InEpsilon(t, want, Rate(age), 1e-6, "age %d", age)
	}
}

func TestBlendIsEquation3(t *testing.T) {
	require.InDelta(t, 0.7*0.8+0.3*(1+0.5+0)/3, Blend(0.3, 0.8, TopDown(1, 0.5, 0)), 1e-6)
}

func TestTopKIsEquation2(t *testing.T) {
	got := TopK(nil, []float32{0.25, 0.875, 0.375, 0.5, 0.75}, 3)
	require.Equal(t, []Firing{{1, 1}, {4, 0.75}, {3, 0.25}}, got)
	require.Equal(t, []Firing{{0, 1}, {1, 1}}, TopK(nil, []float32{0.5, 0.5, 0.5}, 2), "equals")
	require.Equal(t, []Firing{{1, 1}, {0, 0.5}}, TopK(nil, []float32{0.25, 0.5}, 4), "no loser")
	require.Empty(t, TopK(nil, nil, 4))
}

func TestTopKAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pre := rapid.SliceOfN(rapid.SampledFrom([]float32{-1, 0, 0.1, 0.3, 0.5, 0.9, 1}), 1, 30).Draw(t, "pre")
		k := rapid.IntRange(1, 6).Draw(t, "k")
		order := make([]int, len(pre))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(pre[b], pre[a]) })
		winners := TopK(nil, pre, k)
		require.Len(t, winners, min(k, len(pre)))
		for i, w := range winners {
			require.Equal(t, order[i], w.Index)
			require.True(t, w.Response >= 0 && w.Response <= 1)
		}
	})
}

func TestAYoungNeuronHoldsThePlainMean(t *testing.T) {
	var n Neuron
	require.False(t, n.Learned())
	weights := []float32{9, 9}
	for i, input := range [][]float32{{1, 0}, {0, 1}, {1, 0}, {1, 0}} {
		Hebb(weights, input, n.Fire([]int{2, 1, 2, 2}[i], 1), 1)
	}
	require.InDeltaSlice(t, []float32{0.75, 0.25}, weights, 1e-6)
	require.InDeltaSlice(t, []float32{0, 0.25, 0.75}, n.TM, 1e-6)
	require.Equal(t, 2, n.Type())
	require.Zero(t, n.Weight(7), "a name that came later")
}

type sums struct{}

func (sums) Box(_ int, lm, sm []float32) scene.Box {
	return scene.Box{X: float64(lm[0]), W: float64(sm[0])}
}

func TestMotorsDescribeOneThing(t *testing.T) {
	var m Motors
	tm, box, match := m.Respond(Y{Layout: sums{}, Votes: []Vote{
		{1, 0.9, Weights{0, 1}, Weights{100}, Weights{100}},
		{0.75, 0.6, Weights{0, 0, 1}, Weights{4}, Weights{8}},
		{0.5, 0.7, Weights{0, 0, 1}, Weights{2}, Weights{2}},
	}})
	require.Equal(t, 2, tm)
	require.Equal(t, scene.Box{X: 4, W: 7}, box)
	require.InDelta(t, 0.7, match, 1e-6)
	tm, _, _ = m.Respond(Y{})
	require.Equal(t, None, tm)
}

func TestWeightsThatAreNotNumbersDoNotLoad(t *testing.T) {
	var w Weights
	require.Error(t, w.UnmarshalBinary([]byte{0, 0, 0xC0, 0x7F}))
	require.Error(t, w.UnmarshalBinary([]byte{0, 0, 0}))
	require.NoError(t, w.UnmarshalBinary([]byte{0, 0, 0x80, 0x3F}))
	require.Equal(t, Weights{1}, w)
}
