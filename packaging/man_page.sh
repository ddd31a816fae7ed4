#!/usr/bin/env bash
# Usage: man_page.sh PROGRAM
# Prints sinew(1), made from the program's own help so that the two cannot disagree.
set -euo pipefail
program=$1

# Help as troff text. Rows such as "  --port N   the port" become tagged paragraphs.
# shellcheck disable=SC2016 # the backticks are Markdown's
as_troff() {
    sed -E -e 's/\\/\\e/g; s/-/\\-/g; s/`([^`]*)`/\\fB\1\\fR/g' -e "s/^[.']/\\\\\\&&/; /^$/d" \
        -e 's/^usage: (.*)/\\fB\1\\fR\n.PP/' \
        -e 's/^  ([^ ]+( [^ ]+)*)  +(.*)/.TP\n\\fB\1\\fR\n\3/; t' -e 's/^  ([^ ]+( [^ a-z]+)?) (.*)/.TP\n\\fB\1\\fR\n\3/'
}

overview=$("$program" --help)
cat <<END
.TH SINEW 1 "" "$("$program" --version)" "User Commands"
.SH NAME
sinew \\- a creature compiler
.SH SYNOPSIS
.B sinew
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
$(sed -n 1p <<<"$overview" | as_troff)
.PP
$(sed -E '1d; /^(usage:|  |Exit status:)/d' <<<"$overview" | as_troff)
.SH COMMANDS
END
sed -nE 's/^  ([a-z]+) .*/\1/p' <<<"$overview" | while read -r command; do
    echo ".SS $command"
    "$program" "$command" --help | as_troff
done
cat <<END
.SH EXIT STATUS
$(sed -n 's/^Exit status: //p' <<<"$overview" | as_troff)
.SH FILES
Under the prefix that holds \\fIbin/sinew\\fR:
.TP
.I share/doc/sinew/README.md
the manual's first page
.TP
.I share/sinew/examples
creature files to start from
.TP
.I share/sinew/sinew.schema.json
the JSON Schema of creature files, for an editor
END
