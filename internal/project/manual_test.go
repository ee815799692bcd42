package project

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/shoal/shoal/internal/outside"
)

var (
	codeBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")
	codeSpan  = regexp.MustCompile("`([^`]+)`")
)

// pages returns the text of each page of documentation, by its path from the root.
func pages(t *testing.T, root string) map[string]string {
	names, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, names)
	texts := map[string]string{"README.md": "", "CHANGELOG.md": "", "bench/README.md": ""}
	for _, name := range names {
		texts["docs/"+filepath.Base(name)] = ""
	}
	for name := range texts {
		text, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		texts[name] = string(text)
	}
	return texts
}

// anchors returns the names by which links reach a page's headings.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}

func TestTheREADMEListsEveryPage(t *testing.T) {
	texts := pages(t, outside.Checkout(t))
	for name := range texts {
		if strings.HasPrefix(name, "docs/") {
			assert.Contains(t, texts["README.md"], "]("+name+")")
		}
	}
}

func TestLinksResolve(t *testing.T) {
	root := outside.Checkout(t)
	texts := pages(t, root)
	for name, text := range texts {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(text, ""), "")
		for _, link := range regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(prose, -1) {
			target, anchor := name, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			_, err := os.Stat(filepath.Join(root, target))
			if assert.NoError(t, err, name) && anchor != "" {
				assert.Contains(t, anchors(texts[target]), anchor, "%s links to %s", name, target)
			}
		}
	}
}

func TestArchitectureNamesEveryPackage(t *testing.T) {
	root := outside.Checkout(t)
	named := map[string]bool{}
	for _, span := range codeSpan.FindAllStringSubmatch(pages(t, root)["docs/architecture.md"], -1) {
		named[path.Base(span[1])] = true
		if top, _, isPath := strings.Cut(span[1], "/"); isPath && (top == "internal" || slices.Contains(order, top)) {
			_, err := os.Stat(filepath.Join(root, span[1]))
			assert.NoError(t, err)
		}
	}
	// The models have a page of their own, and the others are fixtures of tests.
	exempt := regexp.MustCompile(`/models/|/(toy|probe|specimen)$`)
	for _, pkg := range load(t, "./...") {
		assert.True(t, named[path.Base(pkg.PkgPath)] || exempt.MatchString(pkg.PkgPath), "docs/architecture.md omits %s", pkg.PkgPath)
	}
}
