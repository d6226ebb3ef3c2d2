package guard_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pathrule/internal/guard"
)

// random makes the body of a token, so that none stands in the source.
func random(n int) string {
	const alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZ234567"
	source := rand.New(rand.NewPCG(1, uint64(n)))
	body := make([]byte, n)
	for i := range body {
		body[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(body)
}

const keyHeader = "-----BEGIN RSA " + "PRIVATE KEY-----"

func TestWrittenFindsNewCredentials(t *testing.T) {
	r := project(t, "", map[string]string{".gitignore": ".env\n"})
	scene := sceneOf(r)
	scene.Config.SecretsAllow = []string{"testdata/"}
	for prefix, length := range map[string]int{
		"AKIA": 16, "aws_secret_access_key=": 40, "ghp_": 36, "github_pat_": 82, "glpat-": 20, "xoxb-9081726354-": 24, "sk_live_": 24,
		"sk-ant-api03-": 95, "sk-proj-": 64, "AIza": 35, "npm_": 36, "hf_": 34,
		keyHeader + "\n": 64, keyHeader + "\r\n": 64, keyHeader + `\n`: 64, keyHeader + "\nProc-Type: 4,ENCRYPTED\n\n": 64,
	} {
		body := random(length)
		text := "package a\nconst key = \"" + prefix + body + "\"\n"
		got := guard.Written(scene, "a.go", "package a\n", text)
		if len(got) != 1 || got[0].Decision != deny || !strings.Contains(got[0].Reason, "a.go:") || strings.Contains(got[0].Reason, body) {
			t.Errorf("%q: %v", prefix, got)
		}
		if got := guard.Written(scene, "a.go", text, "// moved down\n"+text); got != nil {
			t.Errorf("%q was there before: %v", prefix, got)
		}
	}
	for path, stopped := range map[string]bool{".env": false, "testdata/a.txt": false, ".env.local": true, ".env.example": true} {
		if got := guard.Written(scene, path, "", "TOKEN=ghp_"+random(36)); len(got) > 0 != stopped {
			t.Errorf("%s: %v", path, got)
		}
	}
}

func TestWrittenPassesDummies(t *testing.T) {
	scene := sceneOf(project(t, "", nil))
	for _, text := range []string{
		"AKIA" + "IOSFODNN7EXAMPLE", "ghp_" + strings.Repeat("x", 36), "ghp_" + strings.Repeat("A1", 18), "ghp_" + "123456" + random(30),
		"sk_test_" + random(24), "sk_live_" + "YOURKEY" + random(20), "ghp_[A-Za-z0-9]{36}", `password = "hunter2"`,
		keyHeader + "\n...\n-----END RSA PRIVATE KEY-----", "npm_config_registry", "ASIA_PACIFIC",
	} {
		if got := guard.Written(scene, "a.md", "", text); got != nil {
			t.Errorf("%q: %v", text, got)
		}
	}
}

func TestReasonsRepeatNoCredential(t *testing.T) {
	r := project(t, "", nil)
	body := random(36)
	got := guard.Judge(t.Context(), sceneOf(r), effectsOf(r, "git push origin :ghp_"+body+"; rm /etc/ghp_"+body))
	if len(got) != 2 || strings.Contains(got[0].Reason+got[1].Reason+got[1].Path, body) {
		t.Errorf("%v", got)
	}
}
