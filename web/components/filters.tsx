import type { Child } from "hono/jsx";
import { unique } from "../../schema/collections.ts";
import { link, type Query } from "../links.ts";
import type { Html } from "./layout.tsx";

export interface Field {
  name: string;
  label: string;
  /** Makes it a list: values, or words by value. The empty value is the default. */
  options?: readonly string[] | Record<string, string>;
  example?: string;
  type?: "date";
}

export const KERNEL: Field = { name: "kernel", label: "Kernel", example: "6.17..6.19" };
export const FIRMWARE: Field = { name: "firmware", label: "Firmware", example: "20260110" };

/** A form whose state is its URL. The script swaps `children` for those of the new URL. */
export function Filters(props: {
  action: string;
  fields: Field[];
  values: Query;
  submit?: string;
  children: Child;
}): Html {
  const { action, fields, values, submit = "Apply", children } = props;
  return (
    <>
      <form class="filters" action={action} data-instant={props.submit === undefined ? "" : undefined}>
        {fields.map((field) => (
          <div>
            <label for={field.name}>{field.label}</label>
            <Control field={field} value={values[field.name] ?? ""} />
          </div>
        ))}
        <div class="actions">
          <button type="submit">{submit}</button> <a href={action}>Clear</a>
        </div>
      </form>
      <div id="answer" data-live>
        {children}
      </div>
    </>
  );
}

function Control({ field: { name, options, example, type }, value }: { field: Field; value: string }): Html {
  if (!options)
    return (
      <input
        id={name}
        name={name}
        type={type ?? "text"}
        value={value}
        placeholder={example && `e.g. ${example}`}
        spellcheck={false}
      />
    );
  const words = new Map<string, string>(
    Array.isArray(options) ? ["", ...options].map((it) => [it, it || "Any"]) : Object.entries(options),
  );
  return (
    <select id={name} name={name}>
      {unique([...words.keys(), value]).map((it) => (
        <option value={it} selected={it === value}>
          {words.get(it) ?? it}
        </option>
      ))}
    </select>
  );
}

export function More(props: { path: string; values: Query; next: string | null; children: string }): Html | null {
  const { path, values, next, children } = props;
  return next === null ? null : (
    <p>
      <a href={link(path, { ...values, cursor: next })}>{children} →</a>
    </p>
  );
}
