package hook

import (
	"net/url"
	"os"
	"runtime"
	"strings"
)

// place is the directory that a call's paths start from. It does its own path
// arithmetic so that the Windows forms can be tested anywhere.
type place struct {
	dir     string
	windows bool
}

// placeAt falls back to the process's directory, which clients set to the project.
func placeAt(dir string) place {
	p := place{windows: runtime.GOOS == "windows" || hasDrive(strings.TrimPrefix(dir, "/"))}
	p.dir, _ = os.Getwd()
	return p.enter(dir)
}

func (p place) enter(dir string) place {
	p.dir = p.path(dir)
	return p
}

// path makes a name absolute. It leaves ".." in place, since its meaning
// depends on the links before it.
func (p place) path(name string) string {
	if strings.HasPrefix(name, "file://") {
		if uri, err := url.Parse(name); err == nil && uri.Host == "" {
			name = uri.Path
		}
	}
	if name == "~" || strings.HasPrefix(name, "~/") || p.windows && strings.HasPrefix(name, `~\`) {
		if home, err := os.UserHomeDir(); err == nil {
			name = home + name[1:]
		}
	}
	switch {
	case name == "" || name == ".":
		return p.dir
	case p.windows:
		return p.windowsPath(name)
	case name[0] == '/':
		return name
	}
	return strings.TrimSuffix(p.dir, "/") + "/" + name
}

func (p place) windowsPath(name string) string {
	name = strings.TrimSuffix(strings.ReplaceAll(name, "/", `\`), "::$DATA")
	if share, ok := strings.CutPrefix(name, `\\?\UNC\`); ok {
		name = `\\` + share
	}
	name = strings.TrimPrefix(name, `\\?\`)
	rest, rooted := strings.CutPrefix(name, `\`)
	switch {
	case strings.HasPrefix(name, `\\`):
	case hasDrive(rest): // c:\x, or /c:/x from a URI
		name = strings.ToUpper(rest[:1]) + rest[1:]
	case rooted && len(rest) > 1 && hasDrive(rest[:1]+":"+rest[1:]): // /c/x from Git Bash
		name = strings.ToUpper(rest[:1]) + ":" + rest[1:]
	case rooted && hasDrive(p.dir):
		name = p.dir[:2] + name
	default:
		name = strings.TrimSuffix(p.dir, `\`) + `\` + rest
	}
	// Windows drops the dots and spaces that end a name.
	parts := strings.Split(name, `\`)
	for i, part := range parts {
		if trimmed := strings.TrimRight(part, ". "); trimmed != "" {
			parts[i] = trimmed
		}
	}
	return strings.Join(parts, `\`)
}

func hasDrive(path string) bool {
	return len(path) > 2 && path[0]|0x20 >= 'a' && path[0]|0x20 <= 'z' && path[1] == ':' && (path[2] == '/' || path[2] == '\\')
}
