package spec

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func parsed(t *testing.T, text string) (spec map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func configOf(t *testing.T, text string) tftypes.Value {
	t.Helper()
	return cluster.read(Schema().Type().TerraformType(t.Context()), parsed(t, text))
}

func expectSpec(t *testing.T, config tftypes.Value, want string) {
	t.Helper()
	got, err := json.Marshal(Of(config))
	if err != nil || !reflect.DeepEqual(parsed(t, string(got)), parsed(t, want)) {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestEveryFormOfAKeyComesBackAsItWas(t *testing.T) {
	for _, spec := range []string{
		`{"servers": 3, "agents": 0, "protect": false, "driver": {"cpus": 1.5, "env": {"A_b": "1"}}}`,
		`{"servers": [{"taints": []}, {"name": "b", "machine": {"host": "b"}}], "agents": [{}]}`,
		`{"addons": {"storage": false, "loadBalancer": true}, "security": {"audit": {"days": 7}}}`,
		`{"ports": [{"port": 80, "on": "agents"}, {"port": 81, "on": ["web"]}]}`,
		`{"manifests": ["/a.yaml", {"name": "b", "content": "c"}, {"url": "https://d", "sha256": "e"}]}`,
		`{"charts": [{"name": "web", "values": {"camelCase": [1, null, {"on": true}]}}]}`,
		`{"kubeadm": {"kubeletConfiguration": {"maxOpenFiles": 10000000, "staticPodURLHeader": {"A": ["b"]}}}}`,
	} {
		expectSpec(t, configOf(t, spec), spec)
	}
}

func TestAStoredTaintIsText(t *testing.T) {
	stored := `{"agents": [{"taints": [{"key": "a", "effect": "NoExecute"}, {"key": "b", "value": "c", "effect": "NoSchedule"}]}]}`
	expectSpec(t, configOf(t, stored), `{"agents": [{"taints": ["a:NoExecute", "b=c:NoSchedule"]}]}`)
}

func TestARefreshChangesOnlyWhatHasDrifted(t *testing.T) {
	state := configOf(t, `{"kubernetes": {"version": "1.36"}, "servers": [{"host": "a"}], "agents": 2, "protect": true}`)
	before := `{"kubernetes": {"version": "v1.36.8"}, "servers": [{"machine": {"host": "a"}}], "agents": 2, "protect": true,
		"addons": {"storage": true}}`
	now := `{"kubernetes": {"version": "v1.36.8"}, "servers": [{"machine": {"host": "a"}, "labels": {"zone": "b"}}],
		"agents": [{"name": "db"}], "addons": {"storage": true, "ingress": true}}`
	expectSpec(t, Refreshed(state, parsed(t, before), parsed(t, now)),
		`{"kubernetes": {"version": "1.36"}, "servers": [{"host": "a", "labels": {"zone": "b"}}], "agents": [{"name": "db"}],
		"addons": {"ingress": true}}`)
}

func TestAPathLeadsToTheNearestAttributeThatIsSet(t *testing.T) {
	config := configOf(t, `{"servers": 2, "agents": [{}, {"name": "db", "labels": {"a.b": "c"}}], "network": {}}`)
	for specPath, want := range map[string][2]string{
		"servers":                  {"servers", "servers"},
		"agents[1].name":           {"agent_nodes[1].name", "agent_nodes[1].name"},
		"agents[db].labels.a.b":    {"agent_nodes[1].labels", "agent_nodes[db].labels.a.b"},
		"agents[gone].ipv6Address": {"agent_nodes", "agent_nodes[gone].ipv6_address"},
		"network.podCIDR":          {"network", "network.pod_cidr"},
		"api.port":                 {"", "api.port"},
	} {
		if at, written := Locate(config, specPath); [2]string{at.String(), written} != want {
			t.Errorf("%s: got %s and %s, want %s", specPath, at, written, want)
		}
	}
}

func TestAnEditShowsOnlyItsOwnKey(t *testing.T) {
	state := configOf(t, `{"servers": 1, "files": [{"mode": "0600"}]}`)
	config := configOf(t, `{"servers": [{}, {}], "addons": {"ingress": true}, "files": [{"mode": "0644"}]}`)
	for specPath, want := range map[string]bool{
		"servers": true, "addons.ingress": true,
		"addons.networkPolicy": false, "security.harden": false, "files[/etc/motd].content": false,
	} {
		if Differ(config, state, specPath) != want {
			t.Errorf("%s: want %v", specPath, want)
		}
	}
}
