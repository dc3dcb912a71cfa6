package quorate

import (
	"context"

	"sigs.k8s.io/yaml"
)

// Access is a kubeconfig, and its parts as the Kubernetes and Helm providers take them.
type Access struct {
	Kubeconfig, ExpiresAt                 string
	Endpoint, Authority, Certificate, Key string
}

// Access has the administrator's credential, or with `--user` a new one.
func (cli CLI) Access(ctx context.Context, name string, flags ...string) (Access, error) {
	access, err := run[Access](ctx, cli, nil, append([]string{"kubeconfig", name}, flags...)...)
	if err != nil {
		return access, err
	}
	// Quorate's kubeconfig has one cluster and one user.
	var file struct {
		Clusters [1]struct {
			Cluster struct {
				Server    string
				Authority []byte `json:"certificate-authority-data"`
			}
		}
		Users [1]struct {
			User struct {
				Certificate []byte `json:"client-certificate-data"`
				Key         []byte `json:"client-key-data"`
			}
		}
	}
	err = yaml.Unmarshal([]byte(access.Kubeconfig), &file)
	cluster, user := file.Clusters[0].Cluster, file.Users[0].User
	access.Endpoint, access.Authority = cluster.Server, string(cluster.Authority)
	access.Certificate, access.Key = string(user.Certificate), string(user.Key)
	return access, err
}
