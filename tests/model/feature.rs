//! What the interpreter was seen to do, so that a run can prove that it tested each of these.

macro_rules! features {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Feature { $($name),* }

        impl Feature {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

features! {
    GuardFellThrough PriorityRule OrPattern PayloadRead RaisedEventTaken
    Deferred DeferOverruled KeptEventTaken KeptEventDropped
    SeveralBindings BindingWithTarget
    Always When WhenLet RuleSkipped
    After AfterHeldBack Overshoot Every EveryBacklog Update AlwaysUpdate ClauseAfterTransition
    HeadStartLimited HeadStartOfSkippedTick DelayShrankToZero DelayGrewPastClock
    PeriodCapped OwedPeriodsShrank PeriodGrew PeriodOfZero PeriodGrewFromZero
    BacklogLostToGuard BacklogLostToConduit BacklogLostToPop
    ShrankByContext ShrankByData ShrankWithinTick ShrankWhileSkipped ShrankWhileSuspended
    ShrankInRegion ShrankInMounted
    TransitionsInSeveralRegions Conflict NestedRegions SeveralTargets Reenter SomeRegionsOnly
    DoneTaken ParallelDone IsDoneHeld MachineFinished
    ShallowHistory DeepHistory HistoryAsInitial HistoryElse HistoryOfSuspended
    Last Revert RingElse RingInitial RingOverflow Forgotten
    Push Pop PopElse PopUnmatched StackUnwound
    Conduit ChainedConduit ConduitUnmatched ConduitToStackOrRing
    TargetField InitialField Take StartArgument Restart
    RaisedQueueFull KeptQueueFull StackFull Unsettled InvalidDt FaultPanic
    Forward MountedFinished MountedFault MountedSuspended
    SavedFrame SavedRing SavedHistory SavedKeptEvent SavedTimer SavedMounted SavedSuspendedMounted
    SavedDelay SavedPeriod
    ErrorTaken ErrorReturned ErrorDropped ErrorAfterFault ErrorMovedInTick FailedStart
    TryFailed TryFailedInSharedStep TryFailedOnTimer MountedErrorPassedOn MountedErrorFault Paused
    BufferedTaken BufferedTakenAtDeadline BufferedExpired BufferedSurvived BufferedReplaced BufferedLate SavedBuffered
    DryRun DryRunFaulted QueryAnswered QueryDefault TimeLeft
    Argument ArgumentPassedOn ArgumentsInSeveralRegions
    AdvanceCut AdvanceWithoutTime AdvanceUnsettled
}
