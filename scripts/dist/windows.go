package main

import (
	"bytes"
	"errors"
	"image/png"
	"os"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"
)

// wailsIcon is the resource in which Wails looks for the window's icon.
const wailsIcon = winres.ID(3)

// withResources gives a Windows app its icon, its version and a manifest. Without the manifest,
// Windows would stretch the window on a dense screen, and blur the pixels that it shows.
func withResources(program []byte, release string) ([]byte, error) {
	data, err := os.ReadFile("build/appicon.png")
	if err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	icon, err := winres.NewIconFromResizedImage(picture, nil)
	if err != nil {
		return nil, err
	}
	var info version.Info
	var resources winres.ResourceSet
	if err := errors.Join(
		resources.SetIcon(wailsIcon, icon),
		info.Set(version.LangDefault, version.ProductName, "Onionskin"),
		info.Set(version.LangDefault, version.FileDescription, "Onionskin"),
	); err != nil {
		return nil, err
	}
	info.SetFileVersion(release)
	info.SetProductVersion(release)
	resources.SetVersionInfo(info)
	resources.SetManifest(winres.AppManifest{DPIAwareness: winres.DPIPerMonitorV2, UseCommonControlsV6: true})

	var patched bytes.Buffer
	err = resources.WriteToEXE(&patched, bytes.NewReader(program))
	return patched.Bytes(), err
}
