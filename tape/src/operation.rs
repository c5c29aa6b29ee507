//! Operations on numbers. False is 0 and true is 1; any number but 0 counts as true.

/// Declares an enum whose members have a word in a program's text.
macro_rules! spelled {
    ($(#[$note:meta])* $name:ident: $($member:ident $word:literal),*) => {
        $(#[$note])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($member),* }

        impl $name {
            pub(crate) fn word(self) -> &'static str {
                match self { $(Self::$member => $word),* }
            }

            pub(crate) fn from_word(word: &str) -> Option<Self> {
                match word { $($word => Some(Self::$member),)* _ => None }
            }
        }
    };
}

spelled! { Unary:
    Negate "~", Not "not", Abs "abs", Sign "sign", Sqrt "sqrt", Exp "exp", Ln "ln", Sin "sin", Cos "cos", Tan "tan",
    Asin "asin", Acos "acos", Atan "atan", Sinh "sinh", Cosh "cosh", Tanh "tanh", Floor "floor", Ceiling "ceiling"
}

spelled! { Binary:
    Add "+", Subtract "-", Multiply "*", Divide "/", Remainder "rem", Power "^", Min "min", Max "max", Atan2 "atan2",
    And "and", Or "or", Less "<", AtMost "<=", Greater ">", AtLeast ">=", Equal "==", NotEqual "!="
}

spelled! {
    /// A function of two continuous terms that changes only by jumps. `Order` is the sign of their
    /// difference, and `Floor` its floor.
    Relation: Less "<", AtMost "<=", Order "order", Floor "floor"
}

impl Unary {
    #[inline]
    pub fn apply(self, a: f64) -> f64 {
        match self {
            Self::Negate => -a,
            Self::Not => f64::from(a == 0.0),
            Self::Abs => a.abs(),
            Self::Sign => Relation::Order.apply(a, 0.0),
            Self::Sqrt => a.sqrt(),
            Self::Exp => libm::exp(a),
            Self::Ln => libm::log(a),
            Self::Sin => libm::sin(a),
            Self::Cos => libm::cos(a),
            Self::Tan => libm::tan(a),
            Self::Asin => libm::asin(a),
            Self::Acos => libm::acos(a),
            Self::Atan => libm::atan(a),
            Self::Sinh => libm::sinh(a),
            Self::Cosh => libm::cosh(a),
            Self::Tanh => libm::tanh(a),
            Self::Floor => a.floor(),
            Self::Ceiling => a.ceil(),
        }
    }

    /// The derivative at `a`, where the operation gave `result`.
    pub(crate) fn slope(self, a: f64, result: f64) -> f64 {
        match self {
            Self::Negate => -1.0,
            Self::Not | Self::Sign | Self::Floor | Self::Ceiling => 0.0,
            Self::Abs => 1.0_f64.copysign(a),
            Self::Sqrt => 0.5 / result,
            Self::Exp => result,
            Self::Ln => 1.0 / a,
            Self::Sin => libm::cos(a),
            Self::Cos => -libm::sin(a),
            Self::Tan => 1.0 + result * result,
            Self::Asin => 1.0 / (1.0 - a * a).sqrt(),
            Self::Acos => -1.0 / (1.0 - a * a).sqrt(),
            Self::Atan => 1.0 / (1.0 + a * a),
            Self::Sinh => libm::cosh(a),
            Self::Cosh => libm::sinh(a),
            Self::Tanh => 1.0 - result * result,
        }
    }
}

impl Binary {
    #[inline]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::Power => libm::pow(a, b),
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Min => [b, a][usize::from(a <= b)],
            Self::Max => [b, a][usize::from(a >= b)],
            Self::Atan2 => libm::atan2(a, b),
            Self::And => f64::from(a != 0.0 && b != 0.0),
            Self::Or => f64::from(a != 0.0 || b != 0.0),
            Self::Less => f64::from(a < b),
            Self::AtMost => f64::from(a <= b),
            Self::Greater => f64::from(a > b),
            Self::AtLeast => f64::from(a >= b),
            Self::Equal => f64::from(a == b),
            Self::NotEqual => f64::from(a != b),
        }
    }

    /// The partial derivatives at `a` and `b`, where the operation gave `result`.
    pub(crate) fn slopes(self, a: f64, b: f64, result: f64) -> [f64; 2] {
        match self {
            Self::Add => [1.0, 1.0],
            Self::Subtract => [1.0, -1.0],
            Self::Multiply => [b, a],
            Self::Divide => [1.0 / b, -result / b],
            Self::Remainder => [1.0, -(a / b).trunc()],
            Self::Power => {
                [b * libm::pow(a, b - 1.0), if result == 0.0 { 0.0 } else { result * libm::log(a) }]
            }
            Self::Min | Self::Max => [f64::from(result == a), f64::from(result != a)],
            Self::Atan2 => [b / (a * a + b * b), -a / (a * a + b * b)],
            _ => [0.0, 0.0],
        }
    }
}

impl Relation {
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Less => f64::from(a < b),
            Self::AtMost => f64::from(a <= b),
            Self::Order => a.partial_cmp(&b).map_or(f64::NAN, |order| f64::from(order as i8)),
            Self::Floor => (a - b).floor(),
        }
    }
}
