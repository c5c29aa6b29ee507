//! The bridge to diffsol: one explicit and one implicit method over [`Rates`].

use crate::rates::Rates;
use diffsol::matrix::sparsity::MatrixSparsity;
use diffsol::{
    Bdf, ConstantOp, DiffsolError, ExplicitRk, FaerContext, FaerSparseMat, FaerVec, LaError, Matrix,
    MatrixCommon, NonLinearOp, NonLinearOpJacobian, OdeBuilder, OdeEquations, OdeEquationsRef,
    OdeSolverMethod, OdeSolverProblem, OdeSolverState, Op, StateRefMut, Tableau, UnitCallable, Vector,
    VectorCommon,
};
use diffsol_la::{LinearOp, LinearSolver};
use graphwright_tape::lu::{Factors, Pattern};
use std::cell::RefCell;
use std::rc::Rc;

type Column = FaerVec<f64>;
type Sparse = FaerSparseMat<f64>;

fn items(column: &Column) -> &[f64] {
    column.inner().col_as_slice(0)
}

fn items_mut(column: &mut Column) -> &mut [f64] {
    column.inner_mut().col_as_slice_mut(0)
}

struct Equations {
    rates: Rc<RefCell<Rates>>,
    first: Vec<f64>,
    context: FaerContext,
}

impl Op for Equations {
    type T = f64;
    type V = Column;
    type M = Sparse;
    type C = FaerContext;

    fn context(&self) -> &FaerContext {
        &self.context
    }

    fn nstates(&self) -> usize {
        self.first.len()
    }

    fn nout(&self) -> usize {
        self.first.len()
    }

    fn nparams(&self) -> usize {
        0
    }
}

impl NonLinearOp for Equations {
    fn call_inplace(&self, states: &Column, elapsed: f64, rates: &mut Column) {
        self.rates.borrow_mut().evaluate(elapsed, items(states), items_mut(rates));
    }
}

impl NonLinearOpJacobian for Equations {
    fn jac_mul_inplace(&self, states: &Column, elapsed: f64, direction: &Column, product: &mut Column) {
        self.jacobian(states, elapsed).gemv(1.0, direction, 0.0, product);
    }

    fn jacobian_inplace(&self, states: &Column, elapsed: f64, matrix: &mut Sparse) {
        self.rates.borrow_mut().jacobian(elapsed, items(states), matrix.inner_mut()[0].val_mut());
    }

    fn jacobian_sparsity(&self) -> Option<<Sparse as Matrix>::Sparsity> {
        let entries = self.rates.borrow().model.jacobian().pattern.entries().collect();
        MatrixSparsity::<Sparse>::try_from_indices(self.nstates(), self.nstates(), entries).ok()
    }
}

impl ConstantOp for Equations {
    fn call_inplace(&self, _: f64, states: &mut Column) {
        items_mut(states).copy_from_slice(&self.first);
    }
}

impl<'a> OdeEquationsRef<'a> for Equations {
    type Rhs = &'a Self;
    type Init = &'a Self;
    type Mass = UnitCallable<Sparse>;
    type Root = UnitCallable<Sparse>;
    type Out = UnitCallable<Sparse>;
    type Reset = UnitCallable<Sparse>;
}

impl OdeEquations for Equations {
    fn rhs(&self) -> &Self {
        self
    }

    fn init(&self) -> &Self {
        self
    }

    fn mass(&self) -> Option<UnitCallable<Sparse>> {
        None
    }

    fn set_params(&mut self, _: &Column) {}

    fn get_params(&self, _: &mut Column) {}
}

/// The tape's own factors. diffsol's panic on a singular matrix, and take long to compile.
#[derive(Default)]
struct Lu {
    matrix: Option<(Sparse, Pattern)>,
    factors: Option<Factors<f64>>,
}

impl LinearSolver<Sparse> for Lu {
    fn set_sparsity<C: LinearOp<T = f64, V = Column, M = Sparse, C = FaerContext>>(&mut self, operator: &C) {
        let size = operator.nrows();
        let matrix = Sparse::new_from_sparsity(size, size, operator.sparsity(), *operator.context());
        let pattern = Pattern::new(size, matrix.triplet_iter().0);
        *self = Self { matrix: Some((matrix, pattern)), factors: None };
    }

    fn set_linearisation<C: LinearOp<T = f64, V = Column, M = Sparse, C = FaerContext>>(
        &mut self,
        operator: &C,
    ) {
        self.factors = self.matrix.as_mut().and_then(|(matrix, pattern)| {
            operator.matrix_inplace(matrix);
            Factors::new(pattern, matrix.inner()[0].val()).ok()
        });
    }

    fn solve_in_place(&self, side: &mut Column) -> Result<(), LaError> {
        self.factors().map(|factors| factors.solve(items_mut(side)))
    }

    fn solve_transpose_in_place(&self, side: &mut Column) -> Result<(), LaError> {
        self.factors().map(|factors| factors.solve_transposed(items_mut(side)))
    }
}

impl Lu {
    fn factors(&self) -> Result<&Factors<f64>, LaError> {
        self.factors.as_ref().ok_or_else(|| LaError::Other("the matrix is singular".into()))
    }
}

enum Method<'a> {
    Explicit(Box<ExplicitRk<'a, Equations>>),
    Implicit(Box<Bdf<'a, Equations, Lu>>),
}

macro_rules! either {
    ($method:expr, $name:ident => $body:expr) => {
        match $method {
            Method::Explicit($name) => $body,
            Method::Implicit($name) => $body,
        }
    };
}

self_cell::self_cell! {
    struct Running {
        owner: OdeSolverProblem<Equations>,
        #[not_covariant]
        dependent: Method,
    }
}

/// How a solver is set up. To change this takes a new one.
#[derive(Clone)]
pub struct Settings {
    pub is_stiff: bool,
    pub relative: f64,
    /// For each state.
    pub absolute: Vec<f64>,
}

/// Its times count from the start of the stretch, so that short steps are precise late in a run.
pub struct Solver {
    running: Running,
    interpolated: Column,
}

impl Solver {
    pub fn new(rates: Rc<RefCell<Rates>>, settings: &Settings, elapsed: f64, states: &[f64]) -> Option<Self> {
        let context = FaerContext::new();
        let builder =
            OdeBuilder::<Sparse>::new().t0(elapsed).rtol(settings.relative).atol(settings.absolute.clone());
        let mut problem =
            builder.build_from_eqn(Equations { rates, first: states.to_vec(), context }).ok()?;
        let options = &mut problem.ode_options;
        (options.max_number_timesteps, options.min_timestep) = (usize::MAX, 1e-100);
        (options.max_error_test_failures, options.max_nonlinear_solver_failures) = (100, 100);
        (options.min_timestep_shrink, options.max_timestep_growth) = (Some(0.2), Some(10.0));
        // By default the implicit method waits until it can double its step.
        options.min_timestep_growth = settings.is_stiff.then_some(1.3);
        // diffsol's first guess can be too short to move the clock.
        let lengthen = |state: StateRefMut<'_, Column>| *state.h = state.h.max(1e-12 * elapsed).max(1e-30);
        let running = Running::try_new(problem, |problem| -> Result<_, DiffsolError> {
            Ok(if settings.is_stiff {
                let mut state = diffsol::BdfState::new(problem, 1)?;
                lengthen(state.as_mut());
                Method::Implicit(Box::new(problem.bdf_solver(state)?))
            } else {
                let tableau = Tableau::tsit45();
                let mut state = problem.rk_state(&tableau)?;
                lengthen(state.as_mut());
                Method::Explicit(Box::new(problem.explicit_rk_solver(state, tableau)?))
            })
        });
        Some(Self { running: running.ok()?, interpolated: Column::zeros(states.len(), context) })
    }

    pub fn elapsed(&self) -> f64 {
        self.running.with_dependent(|_, method| either!(method, it => it.state().t))
    }

    /// The step that it will try next.
    pub fn step_size(&self) -> f64 {
        self.running.with_dependent(|_, method| either!(method, it => it.state().h))
    }

    pub fn states(&self) -> &[f64] {
        self.running.with_dependent(|_, method| items(either!(method, it => it.state().y)))
    }

    /// Takes a step of at most `limit`, and says whether it could.
    pub fn step(&mut self, limit: f64) -> bool {
        self.running.with_dependent_mut(|_, method| {
            either!(method, it => {
                if limit < it.state().h {
                    // It refuses only a limit that is lost in rounding.
                    _ = it.set_stop_time(it.state().t + limit);
                }
                it.step().is_ok()
            })
        })
    }

    /// The states at a time within the last step.
    pub fn interpolate(&mut self, elapsed: f64) -> &[f64] {
        let states = &mut self.interpolated;
        let done = self
            .running
            .with_dependent(|_, method| either!(method, it => it.interpolate_inplace(elapsed, states)));
        if done.is_err() {
            states.fill(f64::NAN);
        }
        items(states)
    }
}
