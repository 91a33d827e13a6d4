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

// Asker has a conversation.
type Asker struct {
	lines chan string
	out   io.Writer
}

// New returns an asker that reads answers from in.
func New(in io.Reader, out io.Writer) *Asker {
	a := &Asker{make(chan string), out}
	go func() { // so that Ctrl-C need not wait for a line
		defer close(a.lines)
		for lines := bufio.NewScanner(in); lines.Scan(); {
			a.lines <- strings.TrimSpace(lines.Text())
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
			for i, c := range choices {
				if line = cmp.Or(line, usual); strings.EqualFold(line, c.Word) || line == strconv.Itoa(i+1) || len(choices) == 2 && strings.EqualFold(line, c.Word[:1]) {
					return c.Word, nil
				}
			}
			fmt.Fprintln(a.out, "Type one of those numbers or words.")
		}
	}
}

// Agree asks for a yes or a no.
func (a *Asker) Agree(ctx context.Context, question string) (bool, error) {
	word, err := a.Choose(ctx, question, []Choice{{Word: "yes"}, {Word: "no"}}, "yes")
	return word == "yes", err
}
