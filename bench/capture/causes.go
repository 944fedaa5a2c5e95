package main

import (
	"fmt"
	"time"

	"github.com/onionskin/onionskin/bench/measure"
)

// costOfCauses times captures with and without the record of elements, in turns.
func (b *bench) costOfCauses(source string) {
	var times [2][]time.Duration
	for range b.runs {
		for i, flag := range []string{"--causes=true", "--causes=false"} {
			took, _ := timeCapture(b.empty(), source, flag)
			times[i] = append(times[i], took)
		}
	}
	with, without := measure.Median(times[0]), measure.Median(times[1])
	fmt.Fprintf(b.table, "\tonionskin --causes=false\t%.1f\t\t%.1f%% slower\tat most 10%%\n", without.Seconds(), 100*(with.Seconds()/without.Seconds()-1))
}
