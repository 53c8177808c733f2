# What holds for every rule. docs/causes.md describes the format of the rule files beside this one.

# The order in which the rule files are tried on one line.
files: [compiler.yml, driver.yml, device.yml, targets.yml, toolkit.yml, api.yml, libraries.yml, run.yml, vague.yml,
        topics.yml]

# How nvcc, GCC, Clang and MSVC say that they do not know a name. A rule's `names` are tried on it.
missing_name:
  - 'identifier "(\w+)" is undefined'
  - '\W(\w+)\W{1,4}(?:was not declared|has not been declared|does not name a type|undeclared (?:\(first|here))'
  - '(?:undeclared identifier|unknown type name|implicit declaration of function|global scope has no) \W{1,3}(\w+)'
  - '\W(\w+)\W: (?:undeclared identifier|identifier not found)'
  - 'namespace "(?:nvcuda::)?(?:cooperative_groups|cuda)[\w:]*" has no member "(\w+)"'
  - '[\s''"]([\w/]+(?:\.h)?)\W{0,2}(?:: No such file or directory|\W file not found)'
status_name: '^cudaError|^CUDA_ERROR_|_STATUS_|^CUFFT_'

# The number of an error of the runtime or the driver, for a rule's `codes`. Small numbers mean many things, so they
# count only right beside the word CUDA.
error_code:
  - '\b(?:CUDA[-\s_]?(?:runtime |driver |API |RT |call |kernel )*(?:error|failure|err|exception)(?:_t)?|CU ?result)(?: code| number| status)?[\s:=#!(\[''"]{1,4}(\d{1,3})(?:$|[^\w.]|\.$|\.\s)'
  - '\b(?-i:cuda[A-Z]\w+|cu[A-Z][a-z]+\w*)(?:\(.*\))?\W{0,2} (?:returned|failed with|failed|err):?(?: error)?(?: code| status)?[\s:=#(]{1,3}(\d{1,3})(?:$|[^\w.]|\.$|\.\s)'
  - '\bCUDA \w+ failed with error(?: code)?[\s:=]{1,3}(\d{1,3})(?:$|[^\w.])'
  - '\bCUDA error\b.*\((2[0-2]\d|7[012]\d|80\d)\)'
  - '\[(\d{1,3})\] Call to cu\w+ results'
  - '(?:\bCUDA\b|\bGPU\b|(?-i:\bcuda[A-Z]|\bcu[A-Z])).*\b(?:error(?: code)?|err|code)[\s:=(]{1,3}(209|21[48]|22[0-6]|7[012]\d|80\d)(?:$|[^\w.]|\.$|\.\s)'
  - '\berror(?: code)?[\s:=(]{1,3}(209|222|7[012]\d|80[234])\b.*cuda'

# A failed test with no other cause has a wrong result if its message compares values, and not status codes.
wrong_result:
  match:
    - 'wrong result'
    - 'Expected equality of these values|The difference between .* exceeds|Expected: \(.*\) [<>]=? \('
    - 'Not equal to tolerance|Arrays are not (almost )?equal|Tensor-likes are not (close|equal)|Mismatched elements'
    - 'AssertionError: -?[\d.]+(e[-+]?\d+)? != |assert -?[\d.]+(e[-+]?\d+)? (==|<=?|>=?) |assert .*(allclose|isclose)\('
    - 'with expansion:\s+-?[\d.]+\w* (==|<|>|is within)'
  unless: 'cudaSuccess|cudaError|cudaGetLastError|CUDA_SUCCESS|_STATUS_|CUFFT_|Which is: (false|true|NULL|\(nullptr\))'
