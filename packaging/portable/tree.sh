#!/usr/bin/env bash
# tree.sh FOLDER BUILD: the three programs with all that they need, for the wheel and the archive.
set -euo pipefail

folder=$1 build=$2
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
plugins=$(qmake6 -query QT_INSTALL_PLUGINS)
data=$folder/share/envstudio

cmake --install "$build" --prefix "$folder" >/dev/null
rm -r "${folder:?}/bin"
mkdir -p "$folder"/{libexec,licenses,lib/plugins} "$data/fonts"

take_licence() {
    cp "/usr/share/doc/$1/copyright" "$folder/licenses/$1"
}

for plugin in platforms/libq{xcb,offscreen,wayland-generic} platformthemes/libqxdgdesktopportal \
    platforminputcontexts/lib{compose,ibus}platforminputcontextplugin wayland-shell-integration/libxdg-shell \
    wayland-decoration-client/libbradient imageformats/libq{gif,ico,jpeg,svg} iconengines/libqsvgicon \
    tls/libqopensslbackend; do
    install -D --mode 644 "$plugins/$plugin.so" "$folder/lib/plugins/$plugin.so"
    take_licence "$(dpkg-query --search "$plugins/$plugin.so" | cut -d : -f 1)"
done
printf '[Paths]\nPrefix=..\nPlugins=lib/plugins\n' >"$folder/libexec/qt.conf"
# These are loaded by name, only when they are needed.
cp -L "$(qmake6 -query QT_INSTALL_LIBS)"/lib{ssl.so.3,secret-1.so.0,Xcursor.so.1} "$folder/lib/"

cp "$here/fonts.conf" "$data/"
cp /usr/share/fonts/opentype/inter/Inter-{Regular,Italic,Medium,SemiBold,Bold}.otf \
    /usr/share/fonts/truetype/jetbrains-mono/JetBrainsMono-{Regular,Italic,Bold}.ttf \
    /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold,Mono,Mono-Bold,Mono-Oblique}.ttf "$data/fonts/"
# Mozilla's alone, since the machine's own bundle may trust private authorities.
awk 1 /usr/share/ca-certificates/mozilla/*.crt >"$data/certificates.pem"

for package in libssl3 libsecret-1-0 libxcursor1 fonts-inter fonts-jetbrains-mono fonts-dejavu-core \
    fonts-dejavu-extra ca-certificates $(<"$here/../compiled-in.txt"); do
    take_licence "$package"
done
cp "$here/SOURCE.txt" "$folder/licenses/"
git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar --create --gzip --file "$data/source.tar.gz" --owner=0 --group=0 --transform 's,^,envstudio/,' \
        --ignore-failed-read -C "$root" --null --files-from -

"$here/bundle.sh" "$folder" "$build" envstudio envctl envhost
