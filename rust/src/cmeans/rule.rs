//! What tells the members of the family apart, and what a fit looks for.

/// A distance and a membership rule. Lengths are in the coordinates of the rows' space.
pub struct Rule {
    pub m: f64,
    /// The distance of the noise class from every row.
    pub noise: Option<f64>,
    pub shape: Option<Shape>,
    pub typicality: Option<Typicality>,
}

impl Rule {
    /// Nearly k-means.
    pub fn crisp(noise: Option<f64>) -> Self {
        Self { m: 1.0 + 1e-6, noise, shape: None, typicality: None }
    }

    pub fn is_mixture(&self) -> bool {
        matches!(self.shape, Some(Shape { norm: Norm::Mixture, .. }))
    }
}

/// Each cluster measures distance by its own covariance.
pub struct Shape {
    pub norm: Norm,
    /// No variance is less than the cluster's greatest divided by this, nor than `least_variance`.
    pub condition: f64,
    pub least_variance: f64,
}

pub enum Norm {
    /// Gustafson-Kessel: the inverse covariance, scaled to each cluster's volume.
    Volumes(Vec<f64>),
    /// Gath-Geva: the inverse of a weighted Gaussian density.
    Mixture,
    /// C-varieties: the first `axes` count 1 − `alpha`.
    Variety { axes: usize, alpha: f64 },
}

/// How typical a row is of a cluster, whatever the other clusters.
pub struct Typicality {
    pub eta: f64,
    /// What memberships and typicalities each count in J and in the centres.
    pub a: f64,
    pub b: f64,
    /// For each cluster, the squared distance that others are measured against.
    pub scales: Vec<f64>,
    /// With this, typicalities are (scale / D)^(1/(η − 1)) / total, and sum to one over the rows.
    /// Without it, they are 1 / (1 + (D / scale)^(1/(η − 1))).
    pub relative: Option<Relative>,
}

pub struct Relative {
    /// Like the scales, these serve prediction: a pass finds its own.
    pub totals: Vec<f64>,
    pub weight_unit: f64,
}

/// The clusters. Those without `Axes` yet are round, whatever the rule.
#[derive(Clone, Default)]
pub struct Model {
    /// One row a cluster.
    pub centers: Vec<f64>,
    pub axes: Vec<Axes>,
}

/// A cluster's covariance, and its share of the rows.
#[derive(Clone)]
pub struct Axes {
    /// One row a direction, the widest first.
    pub directions: Vec<f64>,
    pub variances: Vec<f64>,
    pub prior: f64,
}

impl Model {
    pub fn round(centers: Vec<f64>) -> Self {
        Self { centers, axes: Vec::new() }
    }
}
