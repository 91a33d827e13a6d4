package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"wwn/teacher/protocol"
)

func TestTeachAndStatusFindTheRobotOnThisMachine(t *testing.T) {
	t.Parallel()
	_, stderr, err := run(t, "status")
	require.Error(t, err)
	require.Contains(t, stderr, "name another with --id")

	r := startRobot(t, "run", "--camera", "sim", "--head", "sim")
	w := dial(t, r.as(protocol.Viewer), "robot")
	soon := protocol.Sight{Frame: w.next().Frame + 20}
	box, _ := json.Marshal(truth("fish", soon))
	lessons := write(t, "l.jsonl", fmt.Sprintf("{\"frame\":%d,\"label\":\"fish\",\"box\":%s}\r\n{\"say\":\"look-for\",\"label\":\"fish\"}", soon.Frame, box))
	_, stderr, err = run(t, "teach", lessons)
	require.NoError(t, err, stderr)
	require.Equal(t, "2 of 2 lessons taken and saved.\n", stderr)
	w.onTarget("fish", "fish")

	stdout, _, err := run(t, "status")
	require.NoError(t, err)
	require.Regexp(t, `Sees: +"fish".*\nLooks for: +"fish"\nKnows: +\["fish"\]`, stdout)
	_, stderr, err = run(t, "teach", write(t, "l.jsonl", `{"say":"look-for","label":"yeti"}`), "--broker", r.as(protocol.Teacher).Reveal())
	require.Error(t, err)
	require.Contains(t, stderr, `line 1: not learned: "yeti" has not been taught`)
	_, stderr, _ = run(t, "status", "--broker", r.as(protocol.Nobody).Reveal())
	require.Regexp(t, "a secret from wwn pair", stderr)

	require.NoError(t, r.stop(os.Interrupt))
	_, stderr, err = run(t, "status")
	require.Error(t, err)
	require.Contains(t, stderr, "does not seem to be running")
}
