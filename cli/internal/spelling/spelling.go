// Package spelling matches the names that users type against the names that exist.
package spelling

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Key reduces a name to its letters and digits in lower case, so that "Pos.X", "pos_x" and "POS X" are one name.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Index returns the place of name among known, or -1. An exact match goes before one by [Key].
func Index(name string, known []string) int {
	if i := slices.Index(known, name); i >= 0 {
		return i
	}
	key := Key(name)
	return slices.IndexFunc(known, func(k string) bool { return Key(k) == key })
}

// Find is [Index] with an error, which calls the name a kind and suggests the nearest.
func Find(kind, name string, known []string) (int, error) {
	if i := Index(name, known); i >= 0 {
		return i, nil
	}
	if len(known) == 0 {
		return -1, fmt.Errorf("unknown %s %q: there are none", kind, name)
	}
	hint := "choose"
	if near, ok := Nearest(name, known); ok {
		hint = fmt.Sprintf("did you mean %q? Choose", near)
	}
	return -1, fmt.Errorf("unknown %s %q: %s from %s", kind, name, hint, strings.Join(known, ", "))
}

// Nearest returns the known name that name is most likely a slip for.
func Nearest(name string, known []string) (nearest string, ok bool) {
	const longest = 64 // Bounds the quadratic comparison.
	key := Key(name)
	if key == "" || len(key) > longest {
		return "", false
	}
	best := longest
	for _, candidate := range known {
		other := Key(candidate)
		distance := levenshtein.ComputeDistance(key, other)
		if sortedLetters(key) == sortedLetters(other) {
			distance = min(distance, 1) // Letters that traded places are one slip.
		}
		near := distance <= max(1, (len(other)+1)/3) || len(key) >= 3 && strings.HasPrefix(other, key)
		if near && distance < best {
			nearest, best, ok = candidate, distance, true
		}
	}
	return nearest, ok
}

func sortedLetters(key string) string { return string(slices.Sorted(slices.Values([]rune(key)))) }
