// Command fitting writes the samples on which the two Python programs beside it fit all that a brain is born with. `make innate` runs them all.
package main

import (
	"bufio"
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"runtime"
	"sync"

	"wwn/brain/internal/dn"
	"wwn/internal/measure/films"
)

const filmsInASet = 100_000

func main() {
	isEvidence := flag.Bool("evidence", false, "write samples of detections, and not of outlines")
	seed := flag.Uint("seed", 0, "the set of films")
	weights := flag.String("weights", "", "the read-out to follow with; without it, the truth stands in")
	first := flag.Uint64("first", 0, "the first film within that set")
	count := flag.Uint64("films", 100, "the number of films")
	flag.Parse()
	if err := run(*isEvidence, *weights, uint64(*seed)*filmsInASet+*first, *count); err != nil {
		log.Fatal(err)
	}
}

func run(isEvidence bool, weightsPath string, first, count uint64) error {
	if first+count > films.FirstUnfitted {
		return errors.New("those films are kept for tests")
	}
	var weights dn.Weights
	if weightsPath != "" {
		data, err := os.ReadFile(weightsPath)
		if err != nil {
			return err
		}
		if err := weights.UnmarshalBinary(data); err != nil {
			return err
		}
	}
	samplesOf := func(seed uint64) ([]byte, error) { return outlineSamples(seed, weights) }
	if isEvidence {
		samplesOf = evidenceSamples
	}
	out := bufio.NewWriter(os.Stdout)
	return errors.Join(writeInOrder(out, first, first+count, samplesOf), out.Flush())
}

// writeInOrder makes the samples of some seeds on all cores. The bytes that it writes do not depend on how many there are.
func writeInOrder(out io.Writer, first, end uint64, samplesOf func(seed uint64) ([]byte, error)) error {
	batch := uint64(8 * runtime.NumCPU())
	for ; first < end; first += batch {
		count := min(batch, end-first)
		samples, errs := make([][]byte, count), make([]error, count)
		var group sync.WaitGroup
		for i := range count {
			group.Go(func() { samples[i], errs[i] = samplesOf(first + i) })
		}
		group.Wait()
		for _, each := range samples {
			_, err := out.Write(each)
			errs = append(errs, err)
		}
		if err := errors.Join(errs...); err != nil {
			return err
		}
	}
	return nil
}
