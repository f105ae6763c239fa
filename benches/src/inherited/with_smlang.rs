//! smlang has no parents, so their rules list the leaves, and their hooks are part of the actions.

use super::{Input, Robot};

smlang::statemachine! {
    transitions: {
        *Idle + Next = Docked,
        Docked + Next = Asleep,
        Asleep + Ping / wake = Idle,
        Cruise + Block = Detour,
        Cruise + Next = Crawl,
        Detour + Clear = Cruise,
        Crawl + Clear = Cruise,
        Crawl + Steer(u8) / steer_hard,
        Lift + Next = Carry,
        Carry + Next = Lower,
        Lower + Next [has_parcels] / deliver = Lift,
        Diagnose + Next = Repair,
        Repair + Next = Diagnose,
        Idle | Docked | Cruise | Detour | Crawl | Lift | Carry | Lower + Ping / answer,
        Idle | Docked | Asleep | Cruise | Detour | Crawl | Lift | Carry | Lower + Honk / honk,
        Idle | Docked | Asleep | Lift | Carry | Lower
            + Drain(u8) [runs_flat] / call_for_power = Diagnose,
        Cruise | Detour | Crawl + Drain(u8) [runs_flat] / call_for_power_on_road = Diagnose,
        Idle | Docked | Asleep | Cruise | Detour | Crawl | Lift | Carry | Lower
            + Drain(u8) / use_power,
        Idle | Docked | Asleep | Lift | Carry | Lower
            + Bump(u8) [breaks] / call_for_repair = Diagnose,
        Cruise | Detour | Crawl + Bump(u8) [breaks] / call_for_repair_on_road = Diagnose,
        Idle | Docked | Asleep | Cruise | Detour | Crawl | Lift | Carry | Lower
            + Bump(u8) / take_dent,
        Idle | Docked | Asleep + Order(u8) / set_out = Cruise,
        Idle | Docked | Asleep + Charge(u8) / take_power,
        Idle | Docked | Asleep + Scan / scan_depot,
        Idle | Docked | Asleep + Reset / calibrate,
        Cruise | Detour | Crawl + Arrive [has_parcels] / ring = Lift,
        Cruise | Detour | Crawl + Arrive / park = Idle,
        Cruise | Detour | Crawl + Cancel / drop_orders_on_road = Idle,
        Cruise | Detour + Steer(u8) / steer,
        Cruise | Detour | Crawl + Order(u8) / take_order,
        Cruise | Detour | Crawl + Scan / scan_road,
        Lift | Carry | Lower + Clear [has_parcels] / drive_on = Cruise,
        Lift | Carry | Lower + Cancel / drop_orders = Idle,
        Lift | Carry | Lower + Block / hold_still,
        Lift | Carry | Lower + Scan / scan_parcel,
        Diagnose | Repair + Reset / restore = Idle,
        Diagnose | Repair + Ping / report_fault,
        Diagnose | Repair + Charge(u8) / take_power,
        Diagnose | Repair + Scan / scan_self,
    }
}

impl StateMachineContext for Robot {
    fn wake(&mut self) -> Result<(), ()> {
        self.act(7);
        Ok(())
    }
    fn steer_hard(&mut self, angle: u8) -> Result<(), ()> {
        self.act(2 * u64::from(angle));
        Ok(())
    }
    fn has_parcels(&self) -> Result<bool, ()> {
        Ok(self.is_loaded())
    }
    fn deliver(&mut self) -> Result<(), ()> {
        self.parcels -= 1;
        Ok(())
    }
    fn answer(&mut self) -> Result<(), ()> {
        self.act(1);
        Ok(())
    }
    fn honk(&mut self) -> Result<(), ()> {
        self.act(2);
        Ok(())
    }
    fn runs_flat(&self, &amount: &u8) -> Result<bool, ()> {
        Ok(self.is_drained_by(amount))
    }
    fn call_for_power(&mut self, _: u8) -> Result<(), ()> {
        self.note(2);
        self.act(3);
        self.note(10);
        Ok(())
    }
    fn call_for_power_on_road(&mut self, _: u8) -> Result<(), ()> {
        self.note(6);
        self.note(2);
        self.act(3);
        self.note(10);
        Ok(())
    }
    fn use_power(&mut self, amount: u8) -> Result<(), ()> {
        self.drain(amount);
        Ok(())
    }
    fn breaks(&self, &force: &u8) -> Result<bool, ()> {
        Ok(self.is_broken_by(force))
    }
    fn call_for_repair(&mut self, _: u8) -> Result<(), ()> {
        self.note(2);
        self.act(4);
        self.note(10);
        Ok(())
    }
    fn call_for_repair_on_road(&mut self, _: u8) -> Result<(), ()> {
        self.note(6);
        self.note(2);
        self.act(4);
        self.note(10);
        Ok(())
    }
    fn take_dent(&mut self, force: u8) -> Result<(), ()> {
        self.dent(force);
        Ok(())
    }
    fn set_out(&mut self, parcels: u8) -> Result<(), ()> {
        self.load(parcels);
        self.note(5);
        Ok(())
    }
    fn take_power(&mut self, amount: u8) -> Result<(), ()> {
        self.charge(amount);
        Ok(())
    }
    fn scan_depot(&mut self) -> Result<(), ()> {
        self.act(5);
        Ok(())
    }
    fn calibrate(&mut self) -> Result<(), ()> {
        self.act(6);
        Ok(())
    }
    fn ring(&mut self) -> Result<(), ()> {
        self.note(6);
        self.act(8);
        self.note(8);
        Ok(())
    }
    fn park(&mut self) -> Result<(), ()> {
        self.note(6);
        self.act(9);
        Ok(())
    }
    fn drop_orders_on_road(&mut self) -> Result<(), ()> {
        self.note(6);
        self.parcels = 0;
        Ok(())
    }
    fn steer(&mut self, angle: u8) -> Result<(), ()> {
        self.act(angle.into());
        Ok(())
    }
    fn take_order(&mut self, parcels: u8) -> Result<(), ()> {
        self.load(parcels);
        Ok(())
    }
    fn scan_road(&mut self) -> Result<(), ()> {
        self.act(10);
        Ok(())
    }
    fn drive_on(&mut self) -> Result<(), ()> {
        self.act(11);
        self.note(5);
        Ok(())
    }
    fn drop_orders(&mut self) -> Result<(), ()> {
        self.parcels = 0;
        Ok(())
    }
    fn hold_still(&mut self) -> Result<(), ()> {
        self.act(12);
        Ok(())
    }
    fn scan_parcel(&mut self) -> Result<(), ()> {
        self.act(13);
        Ok(())
    }
    fn restore(&mut self) -> Result<(), ()> {
        self.mend();
        self.note(1);
        Ok(())
    }
    fn report_fault(&mut self) -> Result<(), ()> {
        self.act(14);
        Ok(())
    }
    fn scan_self(&mut self) -> Result<(), ()> {
        self.act(15);
        Ok(())
    }
    fn on_entry_docked(&mut self) {
        self.note(3);
    }
    fn on_exit_docked(&mut self) {
        self.note(4);
    }
    fn on_entry_detour(&mut self) {
        self.note(7);
    }
    fn on_exit_carry(&mut self) {
        self.note(9);
    }
    fn on_entry_repair(&mut self) {
        self.note(11);
    }
}

pub fn run(inputs: &[Input]) -> u64 {
    let mut robot = Robot::new();
    robot.note(1);
    let mut courier = StateMachine::new(robot);
    for &input in inputs {
        let _ = courier.process_event(match input {
            Input::Next => Events::Next,
            Input::Block => Events::Block,
            Input::Clear => Events::Clear,
            Input::Arrive => Events::Arrive,
            Input::Cancel => Events::Cancel,
            Input::Ping => Events::Ping,
            Input::Honk => Events::Honk,
            Input::Scan => Events::Scan,
            Input::Reset => Events::Reset,
            Input::Order(parcels) => Events::Order(parcels),
            Input::Steer(angle) => Events::Steer(angle),
            Input::Drain(amount) => Events::Drain(amount),
            Input::Charge(amount) => Events::Charge(amount),
            Input::Bump(force) => Events::Bump(force),
        });
    }
    courier.context().result()
}
