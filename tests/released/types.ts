// Compiles only while a program that was written against the released package still fits this one.
import type * as Current from "bailout";
import type * as Second from "./cecda2e/bailout.d.ts";
import type * as V1 from "./v1/bailout.d.ts";

type Fits<Given extends Wanted, Wanted> = Given;

export type Compatibility = [
  Fits<Current.Report, V1.Report>,
  Fits<V1.Options, Current.Options>,
  // Fields that are all optional would fit even if one were gone.
  Fits<keyof V1.Options, keyof Current.Options>,
  Fits<keyof V1.Permalink, keyof Current.Permalink>,
  Fits<V1.Permalink, Current.Permalink>,
  Fits<V1.RunEvent["kind"], Current.RunEvent["kind"]>,
  Fits<V1.Topic, Current.Topic>,
  Fits<keyof V1.Term, keyof Current.Term>,
  Fits<Parameters<typeof V1.initSync>, Parameters<typeof Current.initSync>>,
  Fits<Parameters<typeof V1.default>, Parameters<typeof Current.default>>,
  Fits<keyof typeof V1, keyof typeof Current>,
];

export type CompatibilityWithSecond = [
  Fits<Current.Report, Second.Report>,
  Fits<Second.Options, Current.Options>,
  Fits<keyof Second.Options, keyof Current.Options>,
  Fits<Second.Permalink, Current.Permalink>,
  Fits<Extract<Current.RunEvent, { kind: Second.RunEvent["kind"] }>, Second.RunEvent>,
  Fits<Second.RunEvent["kind"], Current.RunEvent["kind"]>,
  Fits<keyof typeof Second, keyof typeof Current>,
];
