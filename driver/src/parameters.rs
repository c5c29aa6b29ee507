//! `--set`.

use graphwright_engine::Formalism;
use graphwright_engine::text::Result;

pub fn set_parameters(formalism: &mut Formalism, settings: &[(String, String)]) -> Result<()> {
    settings.iter().try_for_each(|(name, value)| {
        let is_known = formalism.rules.parameters.contains_key(name);
        formalism.rules.set_parameter(name, value, &formalism.metamodel).map_err(|error| match is_known {
            true => error,
            false => error.with_note(
                "`--set` is for the `params` of rule files; a model's values are set in its own file",
            ),
        })
    })
}
