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

// embeddedName stands for an embedded struct in the validator's path to a field. Such a struct has no name in TOML.
const embeddedName = "~"

// faults checks each setting against the rules in its field's tag.
// If all pass, it checks that the fixed brain's settings go together, and then the head's.
func (s *Settings) faults() (faults []fault) {
	failures, _ := errors.AsType[validator.ValidationErrors](newValidator().Struct(s))
	for _, failure := range failures {
		reason := secret.Redact(reasonFor(failure), fmt.Sprint(failure.Value()))
		faults = append(faults, fault{keyOf(failure), reason})
	}
	if len(faults) > 0 {
		return faults
	}
	if err := s.Brain.Fixed.Check(); err != nil {
		return []fault{{"brain.fixed", err.Error()}}
	}
	if err := s.Head.Check(); err != nil {
		return []fault{{"head", err.Error()}}
	}
	return nil
}

// newValidator returns a validator that calls fields by their TOML names, and knows the rule "checked".
func newValidator() *validator.Validate {
	rules := validator.New()
	rules.RegisterTagNameFunc(func(field reflect.StructField) string {
		if field.Anonymous {
			return embeddedName
		}
		return field.Tag.Get("toml")
	})
	// Registering fails only on an empty name.
	_ = rules.RegisterValidation("checked", func(level validator.FieldLevel) bool {
		return level.Field().Interface().(checker).Check() == nil
	})
	return rules
}

// keyOf returns the key of the setting that broke a rule, as in "camera.width". An item of a list has the list's key.
func keyOf(failure validator.FieldError) string {
	path := strings.ReplaceAll(failure.Namespace(), embeddedName+".", "")
	_, key, _ := strings.Cut(path, ".") // The path begins with the name of the Settings type.
	key, _, _ = strings.Cut(key, "[")
	return key
}

// reasonFor says what is wrong with a value that broke a rule.
func reasonFor(failure validator.FieldError) string {
	switch failure.Tag() {
	case "checked":
		return failure.Value().(checker).Check().Error()
	case "min":
		return fmt.Sprintf("%v is too low: the least is %s", failure.Value(), failure.Param())
	case "max":
		return fmt.Sprintf("%v is too high: the most is %s", failure.Value(), failure.Param())
	case "hostname_rfc1123":
		return fmt.Sprintf("%q is not a host name", failure.Value())
	case "oneof":
		return fmt.Sprintf("%q is not one of: %s", failure.Value(), strings.ReplaceAll(failure.Param(), " ", ", "))
	}
	return "it cannot be empty"
}

// Check reports each setting that has a value it cannot take.
func (s *Settings) Check() error {
	var errs []error
	for _, fault := range s.faults() {
		errs = append(errs, fmt.Errorf("%s: %s", fault.key, fault.reason))
	}
	return errors.Join(errs...)
}
