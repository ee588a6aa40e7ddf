/** A number, shown as a slider when it has both `min` and `max`. */
export interface NumberParam {
  readonly default: number;
  readonly min?: number;
  readonly max?: number;
  /** How far one notch of the control moves it. */
  readonly step?: number;
  /** One line that says what it does. */
  readonly help?: string;
}

/** A switch. `true` or `false` alone says the same without `help`. */
export interface BooleanParam {
  readonly default: boolean;
  /** One line that says what it does. */
  readonly help?: string;
}

/** One of a list, shown as a menu. */
export interface ChoiceParam<Choice extends string | number = string | number> {
  readonly default: Choice;
  readonly choices: readonly Choice[];
  /** One line that says what it does. */
  readonly help?: string;
}

/** One value that a player can tune without editing the mod. */
export type Param = NumberParam | BooleanParam | ChoiceParam | boolean;

/** A mod's params, by name. */
export type Params = { readonly [name: string]: Param };

/** The values that hooks see for these params. */
export type ParamValues<Declared extends Params> = {
  readonly [Name in keyof Declared]: Declared[Name] extends { readonly choices: readonly (infer Choice)[] }
    ? Choice
    : Declared[Name] extends { readonly default: number }
      ? number
      : boolean;
};

type Exactly<Given, Shape> = Shape & { readonly [Key in Exclude<keyof Given, keyof Shape>]: never };

/** Inference accepts any extra key, so this is what makes `mni: 0` or a default outside `choices` an error. */
export type CheckedParams<Declared> = {
  readonly [Name in keyof Declared]: Declared[Name] extends boolean
    ? unknown
    : Declared[Name] extends { readonly choices: readonly (infer Choice extends string | number)[] }
      ? Exactly<Declared[Name], ChoiceParam<Choice>>
      : Declared[Name] extends { readonly default: boolean }
        ? Exactly<Declared[Name], BooleanParam>
        : Exactly<Declared[Name], NumberParam>;
};
