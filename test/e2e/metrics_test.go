package e2e

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"
)

const serviceName = "reviewbudget." + system + ".svc"

func trusting(secret *corev1.Secret) *tls.Config {
	return &tls.Config{ServerName: serviceName, RootCAs: must(certutil.NewPoolFromBytes(secret.Data["ca.crt"]))}
}

// overPortForward gives use a loopback address that leads to a port of an operator pod.
func overPortForward(ctx context.Context, pod string, port int, use func(address string) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := admin.Kubectl(ctx, "--namespace", system, "port-forward", "--address=127.0.0.1", pod, fmt.Sprint(":", port))
	out := must(cmd.StdoutPipe())
	Expect(cmd.Start()).To(Succeed())
	defer func() {
		cancel()
		_ = cmd.Wait() // It was just killed.
	}()
	var address string
	if _, err := fmt.Fscanf(bufio.NewReader(out), "Forwarding from %s", &address); err != nil {
		return fmt.Errorf("kubectl port-forward: %w", err)
	}
	return use(address)
}

// scrape does what the shipped ServiceMonitor tells Prometheus to.
func scrape(ctx context.Context, pod, token string) (page string, err error) {
	web := http.Client{Transport: &http.Transport{TLSClientConfig: trusting(certificateSecret(ctx)), DisableKeepAlives: true}}
	err = overPortForward(ctx, pod, 8443, func(address string) error {
		request := must(http.NewRequestWithContext(ctx, http.MethodGet, "https://"+address+"/metrics", nil))
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := web.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("status %d", response.StatusCode)
		}
		body, err := io.ReadAll(response.Body)
		page = string(body)
		return err
	})
	return page, err
}

// scrapeMetrics takes a team whose story has been told.
func scrapeMetrics(ctx context.Context, t team) {
	tokens := map[string]string{}
	for _, name := range []string{"prometheus", "stranger"} {
		must(t.kubectl(ctx, "create", "serviceaccount", name))
		tokens[name] = must(t.kubectl(ctx, "create", "token", name))
	}
	must(kubectl(ctx, "create", "clusterrolebinding", string(t), "--clusterrole=reviewbudget-metrics-reader", "--serviceaccount", string(t)+":prometheus"))
	defer func() { must(kubectl(ctx, "delete", "clusterrolebinding", string(t))) }()

	leading := leader(ctx)
	Expect(scrape(ctx, leading, "")).Error().To(MatchError("status 401"))
	Expect(scrape(ctx, leading, "not-a-token")).Error().To(MatchError("status 401"))
	Expect(scrape(ctx, leading, tokens["stranger"])).Error().To(MatchError("status 403"))

	labels := fmt.Sprintf(`{namespace=%q,scope="drafts"}`, t)
	for _, pod := range operatorPods(ctx) {
		page := must(scrape(ctx, pod.Name, tokens["prometheus"]))
		Expect(page).To(ContainSubstring("reviewbudget_build_info{version="))
		if pod.Name != leading {
			Expect(page).NotTo(ContainSubstring(labels), "a standby exports no scope")
			continue
		}
		for _, series := range []string{
			"reviewbudget_capacity_units" + labels + " 5",
			"reviewbudget_used_units" + labels + " 5",
			"reviewbudget_used_slots" + labels + " 3",
			"reviewbudget_time_to_admission_seconds_count" + labels + " 3",
			`leader_election_master_status{name="reviewbudget"} 1`,
		} {
			Expect(page).To(ContainSubstring(series + "\n"))
		}
		resident := regexp.MustCompile(`(?m)^process_resident_memory_bytes (.*)$`).FindStringSubmatch(page)
		Expect(resident).To(HaveLen(2))
		measured("the idle leader's resident memory", fmt.Sprintf("%.0f MiB", must(strconv.ParseFloat(resident[1], 64))/(1<<20)))
	}
}
