package e2e

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// workFolder returns a new folder with a video, lessons, true boxes, settings, pictures and a taught brain.
func workFolder(t *testing.T, c clip) string {
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 32, 32))))
	folder := t.TempDir()
	for name, data := range map[string][]byte{
		"clip.y4m": read(t, c.video), "lessons.jsonl": read(t, c.lessons), "truth.txt": []byte("10,10,50,50\n"),
		"wwn.toml":    []byte("teacher = { listen = '127.0.0.1:0', broker_listen = '127.0.0.1:0' }\n[brain.fixed]\nside = 16\nfields = [5, 9]\nsmallest = 9\nlargest = 12"),
		"walls/a.png": picture.Bytes(), "walls/b.png": picture.Bytes(), "things/mug/a.png": picture.Bytes(), "things/mug/b.png": picture.Bytes(),
	} {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, data, 0o600))
	}
	replay(t, c.video, "--lessons", c.lessons, "--brain", filepath.Join(folder, "my.brain"))
	return folder
}

// shell runs a command line in a folder, with wwn on the path. A robot that it starts is killed if it outlasts the test's patience.
func shell(t *testing.T, folder, line string) (printed string, err error) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-ec", line)
	cmd.Dir = folder
	cmd.Env = append(cmd.Environ(), "PATH="+filepath.Dir(wwn)+":"+os.Getenv("PATH"), "XDG_CONFIG_HOME="+folder)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// contents returns what each regular file under a folder holds.
func contents(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = string(read(t, path))
		}
		return err
	}))
	return files
}

func TestNoOutputOverwritesAnInputOrAnotherOutput(t *testing.T) {
	const (
		replay = "replay clip.y4m --lessons lessons.jsonl "
		paper  = "paper --config wwn.toml --epochs 1 "
	)
	c := film(t, 2)
	for name, trial := range map[string]struct{ prepare, command string }{
		"the brain":                     {"cp my.brain x.y4m", replay + "--brain x.y4m --annotate x.y4m"},
		"a brain that is only read":     {"cp my.brain x.y4m", replay + "--brain x.y4m --read-only --annotate x.y4m"},
		"a brain that is not there yet": {"", replay + `--brain new/x.y4m --annotate "$PWD/walls/../new/x.y4m"`},
		"a link to no file":             {"ln -s new.brain x.y4m", replay + "--brain new.brain --annotate x.y4m"},
		"a linked folder":               {"ln -s things/mug link", replay + "--brain things/x.y4m --annotate link/../x.y4m"},
		"a hard link to the video":      {"ln clip.y4m x.y4m", replay + "--annotate x.y4m"},
		"a link to the true boxes":      {"ln -s truth.txt x.y4m", replay + "--truth truth.txt --annotate x.y4m"},
		"a hard link to the backup":     {"cp my.brain my.brain.bak; ln my.brain.bak x.y4m", replay + "--brain my.brain --annotate x.y4m"},
		"a brain that was set aside":    {"mkdir my.brain.set-aside; cp my.brain my.brain.set-aside/1; ln my.brain.set-aside/1 x.y4m", replay + "--brain my.brain --annotate x.y4m"},
		"a side file not there yet":     {"", replay + "--brain my.brain --annotate my.brain.set-aside/x.y4m"},
		"a side folder that is a link":  {"ln -s walls my.brain.set-aside", replay + "--brain my.brain --annotate walls/x.y4m"},
		"lessons named as the orders":   {"cp lessons.jsonl my.brain.orders", "replay clip.y4m --lessons my.brain.orders --brain my.brain"},
		"lessons named as the backup":   {"cp lessons.jsonl my.brain.bak", "replay clip.y4m --lessons my.brain.bak --brain my.brain"},
		"a linked brain's draft":        {"ln -s my.brain link; cp lessons.jsonl my.brain.new", "replay clip.y4m --lessons my.brain.new --brain link"},
		"a draft linked to the video":   {"ln -s clip.y4m my.brain.new", replay + "--brain my.brain"},
		"sights on the lessons":         {"", replay + ">>lessons.jsonl"},
		"sights on the annotated video": {"touch x.y4m", replay + "--annotate x.y4m >x.y4m"},
		"a robot's settings":            {"cp wwn.toml my.brain.bak", "run --camera sim --config my.brain.bak --brain my.brain"},
		"a robot's video":               {"ln clip.y4m my.brain.new", "run --config wwn.toml --camera sim:clip.y4m --brain my.brain"},
		"a robot's pairing record":      {"", "run --config wwn.toml --camera sim --brain wwn/robot.pairing"},
		"a robot's calibration":         {"", "run --config wwn.toml --camera sim --brain wwn/robot.calibration"},
		"a demo's settings":             {"cp wwn.toml my.brain.new", "demo --config my.brain.new --brain my.brain"},
		"figures among backgrounds":     {"", paper + "--backgrounds walls --figures ./walls/"},
		"figures among objects":         {"", paper + "--objects things --figures things/figures"},
		"a figure linked to a picture":  {"mkdir figures; ln things/mug/a.png figures/figure9-weights.png", paper + "--objects things"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := workFolder(t, c)
			printed, err := shell(t, folder, trial.prepare)
			require.NoError(t, err, printed)
			before := contents(t, folder)
			printed, err = shell(t, folder, "exec wwn "+trial.command)
			require.Error(t, err)
			require.Regexp(t, "would overwrite|then overwritten", printed)
			require.True(t, maps.Equal(before, contents(t, folder)), "a file was changed")
		})
	}
}

func TestFilesWithLikeNamesAreNotTakenForOne(t *testing.T) {
	c := film(t, 2)
	folder := workFolder(t, c)
	for range 2 { // The second time, every output exists.
		printed, err := shell(t, folder, "wwn replay clip.y4m --lessons lessons.jsonl --brain clip.brain --annotate clip.brain2.y4m >clip.jsonl")
		require.NoError(t, err, printed)
		c.followed(t, string(read(t, filepath.Join(folder, "clip.jsonl"))))
	}
	printed, err := shell(t, folder, "cp my.brain clip; wwn replay clip.y4m --brain clip --lessons lessons.jsonl --annotate clip.seen.y4m")
	require.NoError(t, err, printed)
	c.followed(t, printed)
}
