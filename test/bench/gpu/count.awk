# Reads nvdisasm's listing, and prints "KERNEL INSTRUCTIONS" for each
# kernel. An element is a multiply-add of the innermost loop that has the most
# of those. Without such a loop it is a thread, and every instruction counts.
function finish() {
  if (name != "")
    printf "%s %.1f\n", name, products ? size / products : last
}

/^[ \t]*\.section[ \t]+\.text\./ {
  finish()
  name = $2
  sub(/^\.text\./, "", name)
  sub(/,.*/, "", name)
  count = last = products = size = latch = 0
  delete label
}

/^\.L_x_[0-9]+:/ { label[substr($1, 1, length($1) - 1)] = count }

/^[ \t]*\/\*[0-9a-f]+\*\/.*;/ && name != "" {
  ++count
  before[count] = before[count - 1] + ($0 ~ /[ \t][DF]FMA/)
  if ($0 ~ /EXIT/)
    last = count
  if ($0 ~ /BRA/ && match($0, /\.L_x_[0-9]+/) &&
      (target = substr($0, RSTART, RLENGTH)) in label) {
    first = label[target]
    if (first >= latch && before[count] - before[first] > products) {
      products = before[count] - before[first]
      size = count - first
    }
    latch = count
  }
}

END { finish() }
