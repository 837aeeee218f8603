// Receiver is an example review tool. It takes events, and shows its tasks on GET.
//
//	WEBHOOK_SECRET=whsec_... go run ./examples/receiver
package main

import (
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/reviewbudget/reviewbudget/examples/receiver/tasks"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "`host:port` to serve on")
	flag.Parse()
	if err := run(*address); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(address string) error {
	list, err := tasks.New(os.Getenv("WEBHOOK_SECRET"), slog.Default())
	if err != nil {
		return fmt.Errorf("WEBHOOK_SECRET must be the signing key: %w", err)
	}
	slog.Info("Listening", "address", address)
	server := &http.Server{Addr: address, Handler: list, ReadTimeout: 10 * time.Second}
	return server.ListenAndServe()
}
