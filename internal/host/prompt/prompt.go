// Package prompt asks questions a line at a time, which works over any serial console or pipe.
package prompt

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// ErrNoAnswer reports that the input has ended.
var ErrNoAnswer = errors.New("there was no answer")

// Asker prints questions and reads their answers.
type Asker struct {
	lines chan string
	out   io.Writer
}

// New returns an asker that reads answers from in.
func New(in io.Reader, out io.Writer) *Asker {
	a := &Asker{lines: make(chan string), out: out}
	// A goroutine does the reading, so that Ctrl-C need not wait for a line.
	go func() {
		defer close(a.lines)
		scanner := bufio.NewScanner(in)
		for scanner.Scan() {
			a.lines <- strings.TrimSpace(scanner.Text())
		}
	}()
	return a
}

// Choice is an answer: a word to type, and what it means.
type Choice struct{ Word, Meaning string }

// Choose returns the word that was chosen, by itself or its number. An empty line
// chooses the usual one, unless that is empty.
func (a *Asker) Choose(ctx context.Context, question string, choices []Choice, usual string) (string, error) {
	fmt.Fprintf(a.out, "\n%s\n", question)
	for i, c := range choices {
		fmt.Fprintf(a.out, "  %d  %-22s%s\n", i+1, c.Word, c.Meaning)
	}
	for {
		fmt.Fprintf(a.out, "Choose [%s]: ", cmp.Or(usual, "1 to "+strconv.Itoa(len(choices))))
		select {
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case line, ok := <-a.lines:
			if !ok {
				return "", ErrNoAnswer
			}
			if word, found := match(cmp.Or(line, usual), choices); found {
				return word, nil
			}
			fmt.Fprintln(a.out, "Type one of those numbers or words.")
		}
	}
}

// match returns the word of the choice that an answer names: by the word itself, by its number,
// or, where there are only two choices, by its first letter.
func match(answer string, choices []Choice) (word string, found bool) {
	for i, choice := range choices {
		isWord := strings.EqualFold(answer, choice.Word)
		isNumber := answer == strconv.Itoa(i+1)
		isInitial := len(choices) == 2 && strings.EqualFold(answer, choice.Word[:1])
		if isWord || isNumber || isInitial {
			return choice.Word, true
		}
	}
	return "", false
}

// Agree asks for a yes or a no.
func (a *Asker) Agree(ctx context.Context, question string) (bool, error) {
	word, err := a.Choose(ctx, question, []Choice{{Word: "yes"}, {Word: "no"}}, "yes")
	return word == "yes", err
}
