#!/usr/bin/env bash
# In a minimal Debian that has no Python: installs an earlier package, uses it, upgrades it to the one in dist/,
# goes on with the saved case and model, and removes it. Without EARLIER.deb it starts with the one in dist/.
# As root, with debootstrap, xvfb, xdotool and imagemagick:
#   xvfb-run -s "-screen 0 1280x800x24" bash packaging/linux/check.sh [EARLIER.deb]
set -euo pipefail
earlier=${1:+$(realpath "$1")}
cd "$(dirname "$0")/../.."
root=$PWD/build/debian
export DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8

# /proc is mounted for this command alone.
inside() { unshare --mount --mount-proc="$root/proc" chroot "$root" "$@"; }
as_clinician() { inside setpriv --reuid clinician --regid clinician --clear-groups --reset-env env LC_ALL=C.UTF-8 "$@"; }
lacks() { ! inside sh -c "command -v $1" || { echo "$1 should not be there" >&2; exit 1; }; }
kept_files() { find "$root/home/clinician" "$root/etc/nextdx" -type f -exec sha256sum {} + | sort; }
model=/etc/nextdx/models/chest.nextdx
probabilities() { as_clinician nextdx next $model --answer age 61 --json | tr -d ' \n' | grep -o '"posterior":{[^}]*}' | grep -o '0\.[0-9]\{4\}'; }
open_window() {
  as_clinician DISPLAY="$DISPLAY" XAUTHORITY=/tmp/xauthority timeout 120 nextdx "$@" &
  window=$(timeout 60 xdotool search --sync --name "Chest pain clinic")
  xdotool windowfocus --sync "$window" sleep 3
}
close_window() { xdotool windowfocus "$window" sleep 1 key ctrl+q && wait $!; }
picture() { sleep 3 && import -window root "build/installed-$1.png"; }

(cd dist && sha256sum --check nextdx[_-]*.sha256)
rm -rf "$root"
mkdir -p "$root"
debootstrap --variant=minbase bookworm "$root" >/dev/null
cp dist/nextdx_*.deb "$root/tmp/nextdx.deb"
cp "${earlier:-$root/tmp/nextdx.deb}" "$root/tmp/earlier.deb"
inside apt-get install -qq --no-install-recommends /tmp/earlier.deb >/dev/null
lacks python3
inside useradd --create-home clinician
as_clinician nextdx --version

echo "Opening a machine-wide model, with the wizard hidden"
mkdir -p "$root/etc/nextdx/models"
echo "hide_wizard = true" >"$root/etc/nextdx/settings.toml"
examples=/opt/nextdx/nextdx-files/resources/examples
inside nextdx train $examples/heart.csv --dictionary $examples/heart-dictionary.csv --target diagnosis \
  --name "Chest pain clinic" -o $model >/dev/null
install -m 644 "$XAUTHORITY" "$root/tmp/xauthority"
open_window $model
xdotool key Escape sleep 1 key 6 1 Return
picture before
close_window
ls "$root"/home/clinician/.local/share/NextDx/cases/*.nextdx-case

echo "Upgrading"
shown=$(probabilities)
before=$(kept_files)
inside apt-get install -qq --reinstall --no-install-recommends /tmp/nextdx.deb >/dev/null
test "$before" = "$(kept_files)"
as_clinician nextdx --version
as_clinician nextdx --self-test
test "$shown" = "$(probabilities)"
open_window
xdotool key ctrl+shift+r
picture window
xdotool key ctrl+shift+f sleep 2 type --delay 100 "Pericarditis"
xdotool key Return sleep 1 windowfocus "$window" sleep 1 key ctrl+shift+m
picture library
xdotool key Escape sleep 1
close_window
as_clinician nextdx cases -o /tmp/cases.csv
test "$(grep -c ',Pericarditis,61,' "$root/tmp/cases.csv") $(wc -l <"$root/tmp/cases.csv")" = "1 2"

echo "Removing"
before=$(kept_files)
inside dpkg --purge nextdx
lacks nextdx
test ! -e "$root/opt/nextdx"
test "$before" = "$(kept_files)"

echo "The portable archive"
mkdir "$root/tmp/Jiří Novák"
tar -xf dist/nextdx-*.tar.gz -C "$root/tmp/Jiří Novák" --strip-components 1
as_clinician "/tmp/Jiří Novák/nextdx" --self-test
echo "All is well. Look at build/installed-*.png."
