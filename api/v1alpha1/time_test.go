package v1alpha1

import (
	"math"
	"testing"
	"time"
)

func TestDurationsAreReadAsPeopleTypeThem(t *testing.T) {
	const day = 24 * time.Hour
	for typed, want := range map[Duration]time.Duration{
		"0s": 0, "50ms": 50 * time.Millisecond, "90m": 90 * time.Minute, "1.5h": 90 * time.Minute, "1h30m": 90 * time.Minute,
		"1.5d": 36 * time.Hour, "1w2d": 9 * day, "999999999w": math.MaxInt64, "15000w15000w": math.MaxInt64,
	} {
		got, err := typed.Parse()
		if err != nil || got != want {
			t.Errorf("%s is %v (%v), want %v", typed, got, err, want)
		}
		if again, _ := NewDuration(got).Parse(); again != got.Truncate(time.Millisecond) {
			t.Errorf("%s is written as %s, which reads as %v", typed, NewDuration(got), again)
		}
	}
	for _, bad := range []Duration{"", "24", "1 h", "-1h", "1H", "1y", ".5h", "1h\n"} {
		if got, err := bad.Parse(); err == nil {
			t.Errorf("%q is read as %v", bad, got)
		}
	}
}
