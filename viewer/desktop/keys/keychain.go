package keys

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/zalando/go-keyring"
)

const service = "Onionskin"

// entry ties keys to the endpoint that they were given for, so no edit sends them to another.
type entry struct {
	Keys
	Endpoint string `json:"endpoint,omitempty"`
}

// Available says why keys cannot be kept, if they cannot.
func Available() error {
	_, err := keyring.Get(service, "probe")
	return explain(err)
}

// Save keeps a connection's keys.
func Save(id, endpoint string, k Keys) error {
	data, err := json.Marshal(entry{k, endpoint})
	if err != nil {
		return err
	}
	return explain(keyring.Set(service, id, string(data)))
}

// Load returns a connection's keys, if they were saved for this endpoint.
func Load(id, endpoint string) (Keys, error) {
	data, err := keyring.Get(service, id)
	if err := explain(err); err != nil {
		return Keys{}, err
	}
	var saved entry
	if json.Unmarshal([]byte(data), &saved) != nil || saved.Access == "" {
		return Keys{}, errors.New("the keychain has no keys for this connection: import them")
	}
	if saved.Endpoint != endpoint {
		return Keys{}, errors.New("the saved keys are for another endpoint: import keys for this one")
	}
	return saved.Keys, nil
}

// Delete removes a connection's keys, if it has any.
func Delete(id string) error {
	return explain(keyring.Delete(service, id))
}

func explain(err error) error {
	switch {
	case err == nil || errors.Is(err, keyring.ErrNotFound):
		return nil
	case errors.Is(err, keyring.ErrSetDataTooBig):
		return errors.New("the keys are too long for this system's keychain: use an AWS profile")
	default:
		return fmt.Errorf("the system's keychain is not available, and keys are kept nowhere else: unlock or install one, or use an AWS profile (%w)", err)
	}
}
