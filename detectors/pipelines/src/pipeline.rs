use crate::arrays::{ArchiveError, Arrays};
use crate::inputs::Inputs;
use crate::job::Job;
use crate::random::Random;
use crate::{Error, Field, Loaded, Options, Output, Rejection, spelling};
use crate::{pixel_tracks, tpc_decode, tpc_dedx, tpc_occupancy, tpc_tracks};
use isokern::{Device, KernelHandle};
use std::path::Path;

static ALL: [Pipeline; 5] = [
    tpc_decode::PIPELINE,
    tpc_occupancy::PIPELINE,
    tpc_dedx::PIPELINE,
    tpc_tracks::PIPELINE,
    pixel_tracks::PIPELINE,
];

type Load = for<'a> fn(&Inputs<'a>, &Options) -> Result<Box<dyn Job + 'a>, Error>;

/// A computation from named arrays to named arrays.
#[derive(Clone, Copy, Debug)]
pub struct Pipeline {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    /// All that `load` may look for.
    pub(crate) inputs: &'static [&'static [Field]],
    pub(crate) outputs: &'static [Field],
    /// An array of bytes that may be flat, or a file by itself; and the bytes of a row.
    pub(crate) plain: Option<(&'static str, usize)>,
    pub(crate) kernels: fn() -> Vec<KernelHandle>,
    pub(crate) load: Load,
    pub(crate) sizes: Sizes,
    pub(crate) variants: &'static [Variant],
}

/// How much input to generate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    /// What a size counts.
    pub unit: &'static str,
    /// Roughly the memory that the generator needs for each.
    pub unit_bytes: usize,
    pub usual: usize,
    pub sample: usize,
}

/// One kind of generated input.
#[derive(Debug)]
pub(crate) struct Variant {
    pub name: &'static str,
    pub max_size: usize,
    pub generate: fn(usize, &mut Random) -> Arrays,
}

impl Pipeline {
    /// Every pipeline.
    pub fn all() -> &'static [Self] {
        &ALL
    }

    /// The pipeline of that name.
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|pipeline| pipeline.name == name)
    }

    /// Its name, such as `tpc-dedx`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does, in a line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Every kernel that it may launch, in order of name.
    pub fn kernels(&self) -> Vec<KernelHandle> {
        let mut kernels = (self.kernels)();
        kernels.sort_by_key(KernelHandle::name);
        kernels.dedup();
        kernels
    }

    /// The names of the arrays and settings that it may read.
    pub fn inputs(&self) -> impl Iterator<Item = &'static str> {
        self.input_fields().map(Field::name)
    }

    /// The same, with their types, shapes and defaults.
    pub fn input_fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.inputs.iter().copied().flatten()
    }

    /// The arrays that it may write.
    pub fn output_fields(&self) -> &'static [Field] {
        self.outputs
    }

    /// Reads an input file, as [`Arrays::read`] does. For `tpc-decode` it may also hold just the pages,
    /// as an `.npy` file or as plain bytes.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Arrays, ArchiveError> {
        match self.plain {
            Some((name, row_bytes)) => Arrays::read_or_plain(path.as_ref(), name, row_bytes),
            None => Arrays::read(path),
        }
    }

    /// Rejects an array that the pipeline does not know, if its name is nearly one that it does.
    /// [`run`](Self::run) would ignore it, and a default might take its place.
    pub fn check_spelling(&self, input: &Arrays) -> Result<(), Rejection> {
        for found in input.names().filter(|found| self.inputs().all(|known| known != *found)) {
            // Columns have similar names, so beside the right one only a setting is suspect.
            let is_setting = input.get(found).is_some_and(|array| array.len() == 1);
            let distance = |known| {
                let is_absent = input.entry(known).is_none();
                let distance = spelling::distance(found, known, is_absent)?;
                (is_absent || is_setting).then_some((distance, !is_absent, known))
            };
            if let Some((.., known)) = self.inputs().filter_map(distance).min() {
                return Err(Rejection::new(known, format!("seems to be misspelt as {found:?}")));
            }
        }
        Ok(())
    }

    /// Refuses a name that the pipeline does not know, with any that it may be meant for.
    #[doc(hidden)]
    pub fn require_input(&self, name: &str) -> Result<(), String> {
        if self.inputs().any(|known| known == name) {
            return Ok(());
        }
        let slip = self.check_spelling(&Arrays::new().with(name, 0u8)).err();
        let hint = slip.map(|it| format!("; did you mean `{}`?", it.array)).unwrap_or_default();
        Err(format!("{} has no setting {name:?}{hint}", self.name))
    }

    /// Checks the input, computes the output on `device`, and copies it back.
    pub fn run(&self, device: &Device, input: &Arrays, options: &Options) -> Result<Output, Error> {
        let results = self.load(device, input, options)?.compute()?;
        results.download()
    }

    /// The first step of [`run`](Self::run): checks the input, moves it to `device`, and loads
    /// any calibration.
    pub fn load<'a>(
        &self,
        device: &'a Device,
        input: &'a Arrays,
        options: &Options,
    ) -> Result<Loaded<'a>, Error> {
        self.load_from(&Inputs::new(device, self, [Arrays::NONE, input]), options)
    }

    pub(crate) fn load_from<'a>(
        &self,
        inputs: &Inputs<'a>,
        options: &Options,
    ) -> Result<Loaded<'a>, Error> {
        let job = (self.load)(inputs, options)?;
        Ok(Loaded { device: inputs.device, job, unused: inputs.unused() })
    }

    /// What the size of generated input counts, such as `tracks`.
    pub fn size_unit(&self) -> &'static str {
        self.sizes.unit
    }

    /// The size of one ordinary job.
    pub fn usual_size(&self) -> usize {
        self.sizes.usual
    }

    /// The kinds of input that can be generated.
    pub fn variants(&self) -> impl Iterator<Item = &'static str> {
        self.variants.iter().map(|variant| variant.name)
    }

    /// Simulated input, of the first variant that can be so large. A seed always gives the same.
    pub fn generate(&self, size: usize, seed: u64) -> Result<Arrays, Error> {
        let shortfall = |variant: &&Variant| size.saturating_sub(variant.max_size);
        let variant = self.variants.iter().min_by_key(shortfall);
        self.generate_variant(variant.map_or("", |variant| variant.name), size, seed)
    }

    /// Simulated input of one of the [`variants`](Self::variants).
    pub fn generate_variant(&self, name: &str, size: usize, seed: u64) -> Result<Arrays, Error> {
        let refuse = |reason| Err(Error::Generate { pipeline: self.name, reason });
        let Some(variant) = self.variants.iter().find(|variant| variant.name == name) else {
            let known: Vec<_> = self.variants().collect();
            return refuse(format!("it has no variant {name:?}, only {}", known.join(", ")));
        };
        let (unit, max_size) = (self.sizes.unit, variant.max_size);
        if size > max_size {
            return refuse(format!("the variant {name} holds at most {max_size} {unit}"));
        }
        // The generators abort if an allocation fails, so try one that can fail first.
        let mut trial = Vec::<u8>::new();
        if trial.try_reserve_exact(size.saturating_mul(self.sizes.unit_bytes)).is_err() {
            return refuse(format!("{size} {unit} do not fit in memory"));
        }
        drop(std::hint::black_box(trial));
        Ok((variant.generate)(size, &mut Random::new(seed)))
    }

    /// A small input of each variant. Those of all pipelines together reach every kernel.
    pub fn samples(&self) -> Vec<(&'static str, Arrays)> {
        let sample = |variant: &Variant| (variant.generate)(self.sizes.sample, &mut Random::new(1));
        self.variants.iter().map(|variant| (variant.name, sample(variant))).collect()
    }
}
