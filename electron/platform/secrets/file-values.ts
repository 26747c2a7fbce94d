/** Matches `NAME=value` and `name: value`, as in dotenv, shell, INI, TOML, YAML and JSON files. */
const ASSIGNMENT = /(?<![\w.-])([\w.-]{1,100})["']?[ \t]*[=:][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'{[]\S*))/g;
const URL_PASSWORD = /:\/\/[^:/\s]*:([^@/\s]+)@/;
const SECRET_NAME = /(?:KEY|SECRET|TOKEN|PASS(?:WORD|WD|PHRASE)?|PWD|CREDENTIALS?|AUTH|SALT|KEY_?BASE)(?:_?\d+)?$/i;
const PUBLIC_NAME =
  /PUBLIC|PUBLISHABLE|(?:^|[_.-])(?:ID|SHA\d*|HASH|COMMIT|VERSION|REV|REVISION)$|(?:client|app|project|account|tenant)Id$/i;
const RANDOM_VALUE = /^[A-Za-z\d+/]{24,}={0,2}$/;
/** Matches paths and references to other variables. */
const REFERENCE = /^(?:\.{0,2}\/[\w.-]+\/|\.{1,2}\/|~\/|\$[{(A-Z])/;

const hasDigitAndLetter = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value);

/** Short values and plain words, such as "postgres", also occur in ordinary text. */
function isDistinctive(value: string): boolean {
  return !REFERENCE.test(value) && value.length >= (hasDigitAndLetter(value) ? 8 : 12);
}

const isRandom = (value: string): boolean => RANDOM_VALUE.test(value) && hasDigitAndLetter(value);

/** Returns the secret values in the `text` of the configuration file `fileName`, each with its name. */
export function listSecretValues(fileName: string, text: string): [name: string, value: string][] {
  if (isRandom(text.trim())) return [[fileName, text.trim()]];
  return [...text.matchAll(ASSIGNMENT)].flatMap(([, name = '', ...values]): [string, string][] => {
    const value = values.find(Boolean) ?? '';
    const password = URL_PASSWORD.exec(value)?.[1];
    const isSecret = password || (!PUBLIC_NAME.test(name) && (SECRET_NAME.test(name) || isRandom(value)));
    return isSecret && isDistinctive(password ?? value) ? [[name, password ?? value]] : [];
  });
}
