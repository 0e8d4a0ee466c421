# Goes straight on until it has to turn.
names=(N E S W) across=(0 1 0 -1) down=(-1 0 1 0) heading=0
while read -r size; do
  for ((row = 0; row < size; row++)); do
    read -r "rows[row]"
    before=${rows[row]%%A*}
    if ((${#before} < size)); then x=${#before} y=$row; fi
  done
  for _ in 1 2 3; do
    column=$((x + across[heading])) row=$((y + down[heading]))
    if ((column >= 0 && row >= 0)) && [[ ${rows[row]:column:1} == . ]]; then break; fi
    heading=$(((heading + 1) % 4))
  done
  echo "${names[heading]}"
done
