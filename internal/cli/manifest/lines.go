package manifest

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/cli-runtime/pkg/resource"
)

// stdin is kubectl's name for it.
const stdin = "STDIN"

// checkLines refuses text of which kubectl's reader would drop a part without a
// word: it splits documents at LF only, and then parses the first of each piece.
func checkLines(source string, text []byte) error {
	if bytes.Contains(text, []byte("\r---")) {
		return fmt.Errorf("%s: its lines end in CR alone, so kubectl would skip documents; save it with LF or CRLF", source)
	}
	return nil
}

// checkFile passes over a source that cannot be read twice, such as a URL.
func checkFile(source string) error {
	if info, err := os.Stat(source); err == nil && info.Mode().IsRegular() {
		text, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		return checkLines(source, text)
	}
	return nil
}

// open returns kubectl's reader of files. It checks standard input on the way in.
func open(files resource.FilenameOptions) (*resource.Builder, error) {
	builder := resource.NewLocalBuilder().Unstructured()
	if files.Kustomize != "" {
		return builder.FilenameParam(false, &files), nil
	}
	for _, name := range files.Filenames {
		if name != "-" {
			builder.FilenameParam(false, &resource.FilenameOptions{Filenames: []string{name}, Recursive: files.Recursive})
			continue
		}
		text, err := io.ReadAll(transform.NewReader(os.Stdin, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
		if err == nil {
			err = checkLines(stdin, text)
		}
		if err != nil {
			return nil, err
		}
		builder.Stream(bytes.NewReader(text), stdin)
	}
	return builder, nil
}
