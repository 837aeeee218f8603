package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func measured(name string, u unit, bySubject map[string][]float64) (r results) {
	for subject, values := range bySubject {
		for _, value := range values {
			r.add(subject, figure{name, u, value})
		}
	}
	return r
}

func TestAnAdvantageAboveOneMeansThatWeAreBetter(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	r := append(
		measured("burst", perSecond, map[string][]float64{subjectOurs: {300, 100, 200}, subjectKueue: {100, 100, 50}, subjectLimit: {400, 400, 400}}),
		measured("release", milliseconds, map[string][]float64{subjectOurs: {40}, subjectKueue: {1000}, subjectKueueStrict: {30}})...)
	g.Expect(r.save(dir)).To(Succeed())

	data, err := os.ReadFile(filepath.Join(dir, "bench.json"))
	g.Expect(err).NotTo(HaveOccurred())
	var rows []map[string]any
	g.Expect(json.Unmarshal(data, &rows)).To(Succeed())
	advantages := map[any]any{}
	for _, row := range rows {
		advantages[row["scenario"]] = row["advantage"]
	}
	g.Expect(advantages).To(Equal(map[any]any{"burst": 2.0, "burst-limit": 0.5, "release": 25.0, "release-strict": 0.75}))

	var printed strings.Builder
	g.Expect(r.print(&printed)).To(Succeed())
	g.Expect(printed.String()).To(MatchRegexp(`burst +kueue +2\.00 \(1\.00-4\.00\)`))
}

func TestTheChartDrawsALossToTheLeftOfOne(t *testing.T) {
	g := NewWithT(t)
	svg, err := chart([]comparison{{Advantage: 2, ByRound: []float64{2}}, {Advantage: 0.5, ByRound: []float64{0.5}}})
	g.Expect(err).NotTo(HaveOccurred())
	type rect struct {
		X     int `xml:"x,attr"`
		Width int `xml:"width,attr"`
	}
	var picture struct {
		Bars []rect `xml:"g>rect"`
	}
	g.Expect(xml.Unmarshal(svg, &picture)).To(Succeed())
	g.Expect(picture.Bars).To(Equal([]rect{{plotLeft + plotWidth/2, plotWidth / 2}, {plotLeft, plotWidth / 2}}))
}

func TestMedianAndP99(t *testing.T) {
	g := NewWithT(t)
	g.Expect(median([]float64{9, 1, 4, 2})).To(Equal(3.0))
	var descending []float64
	for i := range 200 {
		descending = append(descending, float64(200-i))
	}
	g.Expect(p99(descending)).To(Equal(198.0))
}

func TestFlagsChooseRuns(t *testing.T) {
	g := NewWithT(t)
	entries, err := choose([]string{"memory", "scale"}, []string{subjectOurs, subjectLimit})
	g.Expect(err).NotTo(HaveOccurred())
	var runs []string
	for _, e := range entries {
		runs = append(runs, e.name+" "+e.subject)
	}
	g.Expect(runs).To(Equal([]string{"drain ours", "drain limit", "scale-30 ours", "scale-1000 ours"}))

	g.Expect(choose([]string{"brust"}, []string{subjectOurs})).Error().To(MatchError(ContainSubstring(`"brust"`)))
	g.Expect(choose([]string{"burst"}, []string{"us"})).Error().To(MatchError(ContainSubstring(`"us"`)))
	g.Expect(choose([]string{"scale"}, []string{subjectKueue})).Error().To(MatchError(ContainSubstring("none of")))
}

func TestAWatchCountsEachAdmissionOnceAcrossResumes(t *testing.T) {
	g, w := NewWithT(t), newWatch()
	consume := func(stream string) string { return w.consume(json.NewDecoder(strings.NewReader(stream)), "1") }
	const admitted = `{"type":"MODIFIED","object":{"metadata":{"name":"a","resourceVersion":"7"},
		"status":{"conditions":[{"type":"Admitted","status":"True"}]}}}`
	const finished = `{"type":"ADDED","object":{"metadata":{"name":"b","resourceVersion":"8"},
		"status":{"conditions":[{"type":"Admitted","status":"True"},{"type":"Finished","status":"True"}]}}}`
	const expired = `{"type":"ERROR","object":{"kind":"Status","status":"Failure","code":410}}`

	g.Expect(consume(admitted+finished[:40])).To(Equal("7"), "a cut stream resumes after its last whole event")
	g.Expect(consume(admitted+finished+expired)).To(Equal("0"), "an expired one starts again")
	g.Expect(w.counts().admissions).To(Equal(1))
	g.Expect(w.counts().decided).To(Equal(2))
}

func TestWritesIncludeConflictsAndEventsButNoReadsOrLeases(t *testing.T) {
	NewWithT(t).Expect(parseServerTotals([]byte(`# TYPE apiserver_request_total counter
apiserver_request_total{code="201",group="reviewbudget.io",resource="reviewitems",verb="POST"} 1
apiserver_request_total{code="409",group="reviewbudget.io",resource="reviewwindows",verb="PATCH"} 2
apiserver_request_total{code="200",group="kueue.x-k8s.io",resource="workloads",verb="APPLY"} 4
apiserver_request_total{code="201",group="events.k8s.io",resource="events",verb="POST"} 8
apiserver_request_total{code="200",group="reviewbudget.io",resource="reviewitems",verb="GET"} 16
apiserver_request_total{code="200",group="coordination.k8s.io",resource="leases",verb="PUT"} 32
# TYPE process_cpu_seconds_total counter
process_cpu_seconds_total 1.5
`))).To(Equal(serverTotals{writes: 7, events: 8, cpu: 1.5}))
}
