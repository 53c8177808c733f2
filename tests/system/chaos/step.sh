#!/usr/bin/env bash
# A step of the chaos test. Each try at a cell has its own nonce, and chance decides its result, so that a result
# which is credited to another try shows. Usage: step.sh LEDGER build|test
set -eu
ledger=$1 phase=$2
if [[ $phase == build ]]; then echo "$SRANDOM$SRANDOM" >nonce; fi
nonce=$(<nonce)
echo "$MATRIX_CELL $nonce $phase started" >>"$ledger"

for line in {1..20}; do
  echo "line $MATRIX_CELL $nonce $phase $line"
  if ((line == 10 && MATRIX_CELL % 3 == 0)); then sleep 0.4; fi
done

result=built failure=
if [[ $phase == test ]]; then
  result=passed
  if ((SRANDOM % 4 == 0)); then result=failed failure='<failure/>'; fi
  echo "<testsuite><testcase name='$nonce'>$failure</testcase></testsuite>" >junit.xml
fi
echo "$MATRIX_CELL $nonce $phase $result" >>"$ledger"
[[ $result != failed ]]
