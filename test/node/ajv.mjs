// Reads [{schema, value}] on stdin, and prints what each set-up of Ajv says of each case: "" if it passes.
import { readFileSync } from "node:fs";
import Ajv from "ajv";
import Ajv2020 from "ajv/dist/2020.js";

const setups = {
  draft07: () => new Ajv({ strict: false, validateFormats: true, validateSchema: false, allErrors: true }),
  strictDraft07: () => new Ajv({ logger: false }),
  lax2020: () => new Ajv2020({ strict: false }),
  default2020: () => new Ajv2020({ logger: false }),
};

function verdict(ajv, { schema, value }) {
  try {
    return ajv.validate(schema, value) ? "" : ajv.errorsText();
  } catch (error) {
    return error.message;
  }
}

const validators = Object.entries(setups).map(([name, make]) => [name, make()]);
const cases = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map((c) => Object.fromEntries(validators.map(([name, ajv]) => [name, verdict(ajv, c)])))));
