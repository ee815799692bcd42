package testmode

import (
	"os"
	"slices"
	"strings"
	"testing"
)

const required = "SHOAL_TEST_REQUIRE"

// Need skips the test if a tool or a set of data is missing, or fails it if SHOAL_TEST_REQUIRE lists that name.
func Need(t testing.TB, name string, missing error) {
	t.Helper()
	if missing == nil {
		return
	}
	if slices.Contains(strings.Split(os.Getenv(required), ","), name) {
		t.Fatalf("%s lists %s: %v", required, name, missing)
	}
	t.Skipf("needs %s: %v", name, missing)
}
