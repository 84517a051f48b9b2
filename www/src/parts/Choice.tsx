/** A row of buttons of which one is pressed. */
export function Choice<Key extends string>(props: {
  label: string;
  choices: Record<Key, string>;
  value: Key;
  onChange: (value: Key) => void;
}) {
  return (
    <fieldset class="choice" aria-label={props.label}>
      {(Object.keys(props.choices) as Key[]).map((key) => (
        <button
          key={key}
          type="button"
          aria-pressed={key === props.value}
          onClick={() => props.onChange(key)}
        >
          {props.choices[key]}
        </button>
      ))}
    </fieldset>
  );
}
