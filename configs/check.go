package configs

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-playground/validator/v10"

	"wwn/internal/secret"
)

// checker is a value that knows its own rules, and has the rule "checked".
type checker interface{ Check() error }

// fault is a setting with a value that it cannot take.
type fault struct{ key, reason string }

// faults checks each setting against the rules in its field's tag.
func (s *Settings) faults() (faults []fault) {
	const embedded = "~"
	rules := validator.New()
	rules.RegisterTagNameFunc(func(f reflect.StructField) string {
		if f.Anonymous {
			return embedded
		}
		return f.Tag.Get("toml")
	})
	_ = rules.RegisterValidation("checked", func(f validator.FieldLevel) bool { // fails only on an empty name
		return f.Field().Interface().(checker).Check() == nil
	})
	broken, _ := errors.AsType[validator.ValidationErrors](rules.Struct(s))
	for _, b := range broken {
		_, key, _ := strings.Cut(strings.ReplaceAll(b.Namespace(), embedded+".", ""), ".")
		key, _, _ = strings.Cut(key, "[") // an item of a list
		faults = append(faults, fault{key, secret.Redact(reason(b), fmt.Sprint(b.Value()))})
	}
	if err := s.Brain.Fixed.Check(); err != nil && len(faults) == 0 {
		faults = append(faults, fault{"brain.fixed", err.Error()})
	}
	if err := s.Head.Check(); err != nil && len(faults) == 0 {
		faults = append(faults, fault{"head", err.Error()})
	}
	return faults
}

func reason(b validator.FieldError) string {
	switch b.Tag() {
	case "checked":
		return b.Value().(checker).Check().Error()
	case "min":
		return fmt.Sprintf("%v is too low: the least is %s", b.Value(), b.Param())
	case "max":
		return fmt.Sprintf("%v is too high: the most is %s", b.Value(), b.Param())
	case "hostname_rfc1123":
		return fmt.Sprintf("%q is not a host name", b.Value())
	case "oneof":
		return fmt.Sprintf("%q is not one of: %s", b.Value(), strings.ReplaceAll(b.Param(), " ", ", "))
	}
	return "it cannot be empty"
}

// Check reports each setting that has a value it cannot take.
func (s *Settings) Check() error {
	var errs []error
	for _, f := range s.faults() {
		errs = append(errs, fmt.Errorf("%s: %s", f.key, f.reason))
	}
	return errors.Join(errs...)
}
