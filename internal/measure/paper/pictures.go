package paper

import (
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // This import and the next register their formats with image.Decode.
	_ "image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/image/draw"
)

// These limits bound the time and memory that reading takes.
const (
	mostPictures = 2000 // One folder holds at most this many pictures.
	mostPixels   = 50_000_000
	mostAspect   = 20 // A picture's longer side is at most this many times its shorter one.
)

// storedSide is the side in pixels to which pictures are brought as they are read:
// an object's longer side, and a background's shorter one. More pixels keep more detail and take more memory.
const storedSide = 256

// Pictures are the views of one object, or a set of backgrounds. The even ones train and the odd ones test.
type Pictures []*image.RGBA

// Object is one thing to be learned. Its pictures are square, and transparent where the object is not.
type Object struct {
	Label string
	Pictures
}

// split picks the training half of the pictures or the test half. Its value is the index of that half's first picture.
type split int

const (
	trainingSplit split = 0
	testSplit     split = 1
)

// half returns the training pictures or the test ones.
func (p Pictures) half(which split) (half Pictures) {
	for i := int(which); i < len(p); i += 2 {
		half = append(half, p[i])
	}
	return half
}

// ReadObjects reads each subfolder of a folder as one object.
func ReadObjects(folder string) (objects []Object, err error) {
	names, err := list(folder, isFolder)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no subfolder: give each object a folder of its own pictures", folder)
	}
	for _, name := range names {
		pictures, err := readPictures(filepath.Join(folder, name), fitObject)
		if err != nil {
			return nil, err
		}
		objects = append(objects, Object{name, pictures})
	}
	return objects, nil
}

// ReadBackgrounds reads the pictures in a folder.
func ReadBackgrounds(folder string) (Pictures, error) { return readPictures(folder, fitBackground) }

// PicturePaths returns the files that ReadObjects and ReadBackgrounds read from their folders.
// A folder that is not given or cannot be read has none.
func PicturePaths(objects, backgrounds string) (paths []string) {
	folders := []string{backgrounds}
	labels, _ := list(objects, isFolder)
	for _, label := range labels {
		folders = append(folders, filepath.Join(objects, label))
	}
	for _, folder := range folders {
		names, _ := list(folder, isPicture)
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isPicture(path string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(path)))
}

// list returns the names in a folder that are wanted and not hidden, in order.
func list(folder string, wanted func(path string) bool) (names []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		isHidden := strings.HasPrefix(name, ".") || name == "__MACOSX"
		if !isHidden && wanted(filepath.Join(folder, name)) {
			names = append(names, name)
		}
	}
	return names, err
}

func readPictures(folder string, fit func(image.Image) *image.RGBA) (pictures Pictures, err error) {
	names, err := list(folder, isPicture)
	if err != nil {
		return nil, err
	}
	if len(names) < 2 || len(names) > mostPictures {
		return nil, fmt.Errorf("%s has %d PNG or JPEG pictures, and needs from 2 (one to train and one to test) to %d",
			folder, len(names), mostPictures)
	}
	for _, name := range names {
		picture, err := readPicture(filepath.Join(folder, name))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(folder, name), err)
		}
		pictures = append(pictures, fit(picture))
	}
	return pictures, nil
}

func readPicture(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	size, _, err := image.DecodeConfig(file)
	if err != nil {
		return nil, fmt.Errorf("it is not a PNG or JPEG picture that can be read: %w", err)
	}
	long, short := max(size.Width, size.Height), min(size.Width, size.Height)
	if long*short > mostPixels || long > mostAspect*short {
		return nil, fmt.Errorf("it is %d x %d, and the most is 50 megapixels and 20 to 1", size.Width, size.Height)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(file)
	return picture, err
}

// fitObject centres a picture in a transparent square.
func fitObject(picture image.Image) *image.RGBA {
	size := picture.Bounds().Size()
	side := min(max(size.X, size.Y), storedSide)
	size = size.Mul(side).Div(max(size.X, size.Y))
	square := image.NewRGBA(image.Rect(0, 0, side, side))
	corner := square.Rect.Max.Sub(size).Div(2)
	draw.BiLinear.Scale(square, image.Rectangle{corner, corner.Add(size)}, picture, picture.Bounds(), draw.Src, nil)
	return square
}

// fitBackground scales a picture so that its shorter side is storedSide.
func fitBackground(picture image.Image) *image.RGBA {
	size := picture.Bounds().Size()
	return scaled(picture, size.Mul(storedSide).Div(min(size.X, size.Y)))
}

func scaled(picture image.Image, size image.Point) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: size})
	draw.BiLinear.Scale(out, out.Rect, picture, picture.Bounds(), draw.Src, nil)
	return out
}
